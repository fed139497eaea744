name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # Debian, where `make test` can install Chromium and the R packages that results are compared with.
    container: python:3.15-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # Galaxy needs Python 3.14, which `make test` installs with uv.
      - run: pip install uv
      - run: git config --global --add safe.directory '*'
      - run: make test
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: galaxy-logs
          path: .galaxy-test/*.log
          include-hidden-files: true
