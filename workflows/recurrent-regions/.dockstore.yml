version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /recurrent-regions.ga
    testParameterFiles:
      - /recurrent-regions-tests.yml
    authors:
      - name: cnscape contributors
