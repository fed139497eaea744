- doc: The two genes planted in six simulated arrays are found.
  job:
    Arrays:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: array_1, path: test-data/array_1.txt}
        - {class: File, identifier: array_2, path: test-data/array_2.txt}
        - {class: File, identifier: array_3, path: test-data/array_3.txt}
        - {class: File, identifier: array_4, path: test-data/array_4.txt}
        - {class: File, identifier: array_5, path: test-data/array_5.txt}
        - {class: File, identifier: array_6, path: test-data/array_6.txt}
    Genome build: hg19
  outputs:
    Recurrent regions:
      asserts:
        - {that: has_text_matching, expression: '\tgain\tsomatic\t.*\bEGFR\b'}
        - {that: has_text_matching, expression: '\tloss\tsomatic\t.*\bCDKN2A\b'}
    Segments of all arrays:
      asserts:
        - {that: has_text_matching, expression: '\narray_6\t9\t'}
