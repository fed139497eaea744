version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /tumours-with-normals.ga
    testParameterFiles:
      - /tumours-with-normals-tests.yml
    authors:
      - name: cnscape contributors
