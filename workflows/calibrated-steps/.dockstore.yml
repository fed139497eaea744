version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /calibrated-steps.ga
    testParameterFiles:
      - /calibrated-steps-tests.yml
    authors:
      - name: cnscape contributors
