version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /published-steps.ga
    testParameterFiles:
      - /published-steps-tests.yml
    authors:
      - name: cnscape contributors
