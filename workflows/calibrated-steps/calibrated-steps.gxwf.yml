class: GalaxyWorkflow
label: "cnscape: the calibrated method, step by step"
doc: >-
  The five steps of the calibrated method as separate jobs, for those who want to see or change one of them.
license: MIT
release: "0.2"
creator:
  - class: Organization
    name: cnscape contributors
tags: [copy-number, cancer]

inputs:
  Tumour segments:
    type: data
    doc: A SEG file or another caller's table, with at least 5 tumours.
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
  Entropy track:
    outputSource: Scan/track
  Region calls:
    outputSource: Call/calls
  Arms:
    outputSource: Call/arms
  Settings and methods:
    outputSource: Call/summary
  Recurrent regions:
    outputSource: Annotate/annotated
  Genes of the regions:
    outputSource: Annotate/region_genes
  Gene matrix:
    outputSource: Project/cnar
  Gene calls:
    outputSource: Project/gene_calls

steps:
  Baseline:
    doc: Takes broad changes off each tumour.
    tool_id: cnscape_baseline
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 0}
    in:
      method|cohort: Tumour segments
      build: Genome build
    state:
      method: {method: calibrated}
    out:
      focal: {hide: true}
  Scan:
    doc: Scores every position.
    tool_id: cnscape_scan
    tool_version: 0.2.0+galaxy0
    position: {left: 680, top: 0}
    in:
      cohort: Baseline/focal
      build: Genome build
    out:
      track: {rename: "Entropy track (#{cohort})"}
  Call:
    doc: Finds the regions and their carriers.
    tool_id: cnscape_call
    tool_version: 0.2.0+galaxy0
    position: {left: 1020, top: 0}
    in:
      track: Scan/track
      cohort: Baseline/focal
      build: Genome build
      references|server_genes: Genes from this server
      references|genes: Genes from your history
    out:
      calls: {rename: "Region calls (#{cohort})"}
      arms: {rename: "Arms (#{cohort})"}
      summary: {rename: "Settings and methods (#{cohort})"}
      regions: {hide: true}
      findings: {hide: true}
  Annotate:
    doc: Adds genes and bands, and sets inherited variants apart.
    tool_id: cnscape_annotate
    tool_version: 0.2.0+galaxy0
    position: {left: 1360, top: 0}
    in:
      regions: Call/regions
      cohort: Tumour segments
      build: Genome build
      references|server_known_cnv: Inherited variants from this server
      references|known_cnv: Inherited variants from your history
      references|server_genes: Genes from this server
      references|genes: Genes from your history
    out:
      annotated: {rename: "Recurrent regions (#{cohort})"}
      region_genes: {rename: "Genes of the regions (#{cohort})"}
      summary: {hide: true}
      findings: {hide: true}
  Project:
    doc: Gives each gene a value in each tumour.
    tool_id: cnscape_project
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 620}
    in:
      cohort: Tumour segments
      build: Genome build
      references|server_genes: Genes from this server
      references|genes: Genes from your history
    out:
      cnar: {rename: "Gene matrix (#{cohort})"}
      gene_calls: {rename: "Gene calls (#{cohort})"}
