- doc: The four genes planted in a simulated cohort are found.
  job:
    Tumour segments:
      class: File
      path: test-data/cohort.seg
      filetype: tabular
      dbkey: hg19
  outputs:
    Recurrent regions:
      asserts:
        - {that: has_text_matching, expression: '\tgain\tsomatic\t.*\bEGFR\b'}
        - {that: has_text_matching, expression: '\tgain\tsomatic\t.*\bMYC\b'}
        - {that: has_text_matching, expression: '\tloss\tsomatic\t.*\bCDKN2A\b'}
        - {that: has_text_matching, expression: '\tloss\tsomatic\t.*\bPTEN\b'}
    Report:
      asserts:
        - {that: has_text_matching, expression: 'EGFR'}
