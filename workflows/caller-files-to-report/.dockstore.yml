version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /caller-files-to-report.ga
    testParameterFiles:
      - /caller-files-to-report-tests.yml
    authors:
      - name: cnscape contributors
