name: cnscape
owner: cnscape
type: unrestricted
description: Recurrent copy-number changes in tumour cohorts
long_description: |
  From the copy-number segments or arrays of a tumour cohort to the regions that are recurrently gained or lost,
  their genes, and a gene matrix for subtypes, survival prediction and pathways.
categories:
  - Variant Analysis
# The wrappers go to the top level with the library beside them, because cnscape is on no package index.
include:
  - source: tools/**
    strip_components: 1
  - lib/cnscape/**
  - test-data/**
  - LICENSE
exclude:
  - "**/__pycache__/**"
