class: GalaxyWorkflow
label: "cnscape: tumours with matched normals"
doc: >-
  Checks tumours against their normals for swaps and duplicates, then finds the recurrent regions, using the normals
  to set inherited variants apart.
license: MIT
release: "0.2"
creator:
  - class: Organization
    name: cnscape contributors
tags: [copy-number, cancer]

inputs:
  Tumour segments:
    type: data
    doc: A SEG file or another caller's table, with at least 5 tumours. It may hold the normals too.
    position: {left: 0, top: 0}
  Normal segments:
    type: data
    optional: true
    doc: Leave it empty if the normals are in the tumours' file. They need TCGA barcodes, or ids like P1-N beside P1-T.
    position: {left: 0, top: 130}
  Genome build:
    type: text
    default: auto
    restrictOnConnections: true
    doc: Taken from the dataset, or else inferred from the positions, unless you choose one.
    position: {left: 0, top: 260}
  Inherited variants from this server:
    type: text
    optional: true
    restrictOnConnections: true
    doc: A catalogue to use besides the built-in common variants.
    position: {left: 0, top: 390}
  Inherited variants from your history:
    type: data
    optional: true
    doc: DGV, a UCSC table, gnomAD SV or BED.
    position: {left: 0, top: 520}
  Genes from this server:
    type: text
    optional: true
    restrictOnConnections: true
    doc: Not needed for human builds.
    position: {left: 0, top: 650}
  Genes from your history:
    type: data
    optional: true
    doc: Not needed for human builds. refGene, GTF, GFF3 or BED.
    position: {left: 0, top: 780}

outputs:
  Findings on quality:
    outputSource: Check samples/findings
  Sample quality:
    outputSource: Check samples/samples
  Tumours against normals:
    outputSource: Check samples/pair_checks
  Duplicates:
    outputSource: Check samples/duplicates
  Quality figures:
    outputSource: Check samples/figures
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
  Regions in normals:
    outputSource: Find regions/normal_regions

steps:
  Check samples:
    doc: Looks for noisy, duplicated and swapped samples.
    tool_id: cnscape_qc
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 0}
    in:
      cohort: Tumour segments
      reading|normals: Normal segments
      build: Genome build
    out:
      samples: {rename: "Sample quality (#{cohort})"}
      pair_checks: {rename: "Tumours against normals (#{cohort})"}
      duplicates: {rename: "Duplicates (#{cohort})"}
      figures: {rename: "Quality figures (#{cohort})"}
      results: {hide: true}
      findings: {rename: "Findings on quality (#{cohort})"}
  Find regions:
    doc: Finds and annotates the regions, projects the genes and writes the report.
    tool_id: cnscape_run
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 620}
    in:
      cohort: Tumour segments
      reading|normals: Normal segments
      build: Genome build
      references|server_known_cnv: Inherited variants from this server
      references|known_cnv: Inherited variants from your history
      references|server_genes: Genes from this server
      references|genes: Genes from your history
    state:
      written: {further: [normal_regions]}
    out:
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
      normal_regions: {rename: "Regions in normals (#{cohort})"}
