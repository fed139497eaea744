version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /arrays-to-regions.ga
    testParameterFiles:
      - /arrays-to-regions-tests.yml
    authors:
      - name: cnscape contributors
