version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /subtypes-survival-pathways.ga
    testParameterFiles:
      - /subtypes-survival-pathways-tests.yml
    authors:
      - name: cnscape contributors
