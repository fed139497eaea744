class: GalaxyWorkflow
label: "cnscape: Agilent arrays to regions"
doc: >-
  Segments a collection of Agilent Feature Extraction files, one job for each array, and finds the recurrent regions
  of the cohort.
license: MIT
release: "0.2"
creator:
  - class: Organization
    name: cnscape contributors
tags: [copy-number, cancer]

inputs:
  Arrays:
    type: collection
    collection_type: list
    doc: A list of Feature Extraction files, one for each tumour. Each sample takes its element's name.
    position: {left: 0, top: 0}
  Genome build:
    type: text
    default: auto
    restrictOnConnections: true
    doc: Taken from the dataset, or else inferred from the positions, unless you choose one.
    position: {left: 0, top: 130}
  Inherited variants from this server:
    type: text
    optional: true
    restrictOnConnections: true
    doc: A catalogue to use besides the built-in common variants.
    position: {left: 0, top: 260}
  Inherited variants from your history:
    type: data
    optional: true
    doc: DGV, a UCSC table, gnomAD SV or BED.
    position: {left: 0, top: 390}
  Genes from this server:
    type: text
    optional: true
    restrictOnConnections: true
    doc: Not needed for human builds.
    position: {left: 0, top: 520}
  Genes from your history:
    type: data
    optional: true
    doc: Not needed for human builds. refGene, GTF, GFF3 or BED.
    position: {left: 0, top: 650}

outputs:
  Segments of all arrays:
    outputSource: Find regions/segments
  Regions in brief:
    outputSource: Find regions/overview
  Recurrent regions:
    outputSource: Find regions/regions
  Genes of the regions:
    outputSource: Find regions/region_genes
  Region calls:
    outputSource: Find regions/calls
  Arms:
    outputSource: Find regions/arms
  Gene matrix:
    outputSource: Find regions/cnar
  Scores:
    outputSource: Find regions/scores
  Samples:
    outputSource: Find regions/samples
  Results folder:
    outputSource: Find regions/results
  Figures:
    outputSource: Find regions/figures
  Genome figure:
    outputSource: Find regions/genome_figure
  Report as PDF:
    outputSource: Find regions/report_pdf
  Report:
    outputSource: Find regions/report

steps:
  Segment:
    doc: Segments each array in a job of its own.
    tool_id: cnscape_segment
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 0}
    in:
      jobs|cohort: Arrays
      build: Genome build
    state:
      jobs: {mode: each}
    out:
      segments: {hide: true, rename: "#{jobs.cohort}"}
  Find regions:
    doc: Finds and annotates the regions, projects the genes and writes the report.
    tool_id: cnscape_run
    tool_version: 0.2.0+galaxy0
    position: {left: 680, top: 0}
    in:
      cohort: Segment/segments
      build: Genome build
      references|server_known_cnv: Inherited variants from this server
      references|known_cnv: Inherited variants from your history
      references|server_genes: Genes from this server
      references|genes: Genes from your history
    state:
      written: {further: [segments]}
    out:
      segments: {rename: "Segments of all arrays (#{cohort})"}
      overview: {rename: "Regions in brief (#{cohort})"}
      regions: {rename: "Recurrent regions (#{cohort})"}
      region_genes: {rename: "Genes of the regions (#{cohort})"}
      calls: {rename: "Region calls (#{cohort})"}
      arms: {rename: "Arms (#{cohort})"}
      cnar: {rename: "Gene matrix (#{cohort})"}
      scores: {rename: "Scores (#{cohort})"}
      samples: {rename: "Samples (#{cohort})"}
      results: {rename: "Results directory (#{cohort})"}
      figures: {rename: "Figures (#{cohort})"}
      genome_figure: {rename: "Genome figure (#{cohort})"}
      report_pdf: {rename: "Report as PDF (#{cohort})"}
      report: {rename: "Report (#{cohort})"}
