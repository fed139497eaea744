- doc: From an archive of ASCAT's directory, EGFR is amplified in 7 of 10 tumours, and TP53 is mutated in 8.
  job:
    Caller's files:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: ascat.tar.gz, path: test-data/galaxy_ascat.tar.gz}
    Mutations:
      class: File
      path: test-data/galaxy_mutations.maf
      filetype: tabular
  outputs:
    Recurrent regions:
      asserts:
        - {that: has_text_matching, expression: '\tgain\tsomatic\t.*\t0\.7\t.*\bEGFR\b'}
    Scores:
      asserts:
        - {that: has_n_lines, n: 11}
    Pathways:
      asserts:
        - {that: has_text_matching, expression: '\nTP53\t0\.8\t8\t10\t'}
    Report:
      asserts:
        - {that: has_text_matching, expression: 'TP53'}
