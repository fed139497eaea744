class: GalaxyWorkflow
label: "cnscape: a caller's files and mutations to one report"
doc: >-
  From a collection of a caller's files and a MAF file to one report of recurrent regions,
  scores, an oncoprint and pathways.
license: MIT
release: "0.2"
creator:
  - class: Organization
    name: cnscape contributors
tags: [copy-number, cancer]

inputs:
  Caller's files:
    type: collection
    collection_type: list
    doc: The files of at least 5 tumours, as ASCAT, FACETS, PURPLE or another caller wrote them, or an archive of them.
    position: {left: 0, top: 0}
  Mutations:
    type: data
    optional: true
    doc: A MAF file on the same build.
    position: {left: 0, top: 130}
  Genome build:
    type: text
    default: auto
    restrictOnConnections: true
    doc: Taken from the datasets, or else inferred from the positions, unless you choose one.
    position: {left: 0, top: 260}

outputs:
  Regions in brief:
    outputSource: Find regions/overview
  Recurrent regions:
    outputSource: Find regions/regions
  Region calls:
    outputSource: Find regions/calls
  Gene matrix:
    outputSource: Find regions/cnar
  Scores:
    outputSource: Find regions/scores
  Samples:
    outputSource: Find regions/samples
  Results directory:
    outputSource: Find regions/results
  Alterations:
    outputSource: Draw oncoprint/alterations
  Pathways:
    outputSource: Draw oncoprint/pathways
  Figures:
    outputSource: Write report/figures
  Report as PDF:
    outputSource: Write report/report_pdf
  Report:
    outputSource: Write report/report

steps:
  Find regions:
    doc: Reads each tumour once, finds the regions, and scores the tumours.
    tool_id: cnscape_run
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 0}
    in:
      cohort: Caller's files
      build: Genome build
    state:
      written: {no_report: true}
    out:
      overview: {rename: "Regions in brief (#{cohort})"}
      regions: {rename: "Recurrent regions (#{cohort})"}
      calls: {rename: "Region calls (#{cohort})"}
      cnar: {rename: "Gene matrix (#{cohort})"}
      scores: {rename: "Scores (#{cohort})"}
      samples: {rename: "Samples (#{cohort})"}
      results: {rename: "Results of #{cohort}"}
      region_genes: {hide: true}
      arms: {hide: true}
  Draw oncoprint:
    doc: Joins the gene calls with LOH and the mutations.
    tool_id: cnscape_oncoprint
    tool_version: 0.2.0+galaxy0
    position: {left: 680, top: 200}
    in:
      run: Find regions/results
      mutations: Mutations
    state:
      no_figures: true
    out:
      alterations: {rename: "Alterations (#{run})"}
      pathways: {rename: "Pathways (#{run})"}
      results: {hide: true}
      pathway_alterations: {hide: true}
      gene_frequencies: {hide: true}
      findings: {hide: true}
  Write report:
    doc: Gathers the findings and figures.
    tool_id: cnscape_report
    tool_version: 0.2.0+galaxy0
    position: {left: 1020, top: 0}
    in:
      results: [Find regions/results, Draw oncoprint/results]
    out:
      figures: {rename: "Figures (#{results})"}
      report_pdf: {rename: "Report as PDF (#{results})"}
      report: {rename: "Report (#{results})"}
