- doc: The two planted subtypes are found, and the gene set planted in the one that dies sooner.
  job:
    Gene matrix:
      class: File
      path: test-data/matrix.tsv
      filetype: tabular
      dbkey: hg19
    Clinical table:
      class: File
      path: test-data/clinical.tsv
      filetype: tabular
    Gene sets:
      class: File
      path: test-data/matrix_sets.gmt
      filetype: txt
  outputs:
    Markers of the subtypes:
      asserts:
        - {that: has_text_matching, expression: '\n1\t20q.*\thigher\t'}
    Predictive genes:
      asserts:
        - {that: has_text_matching, expression: '\t8q24[^\n]*\tlong\n'}
    Pathways:
      asserts:
        - {that: has_text_matching, expression: '^gene_set.*\nFOUR_LOCI\t[12]\.\d+\t0\.0[0-4]'}
    Report:
      asserts:
        - {that: has_text_matching, expression: 'FOUR_LOCI'}
