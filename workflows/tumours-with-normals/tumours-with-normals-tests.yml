- doc: The planted inherited deletion is seen in the normals and set apart, and EGFR is not.
  job:
    Tumour segments:
      class: File
      path: test-data/cohort.seg
      filetype: tabular
      dbkey: hg19
    Normal segments:
      class: File
      path: test-data/normals.seg
      filetype: tabular
      dbkey: hg19
  outputs:
    Recurrent regions:
      asserts:
        - {that: has_text_matching, expression: '\tgain\tsomatic\t.*\bEGFR\b'}
        - {that: has_text_matching, expression: '\tloss\tgermline\t.*\bUGT2B17\b.*normal'}
    Regions in normals:
      asserts:
        - {that: has_text_matching, expression: '\n4\t69\d{6}\t69\d{6}\tloss\t'}
    Tumours against normals:
      asserts:
        - {that: has_text_matching, expression: 'SIM-001-T\tSIM-001-N\t.*\tok'}
