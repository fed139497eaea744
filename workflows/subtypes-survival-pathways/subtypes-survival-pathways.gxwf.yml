class: GalaxyWorkflow
label: "cnscape: subtypes, survival prediction and pathways"
doc: >-
  From a gene matrix (CNAR) to subtypes, a predictor of short against long survival, the pathways that differ between
  those two groups, and one report of all three.
license: MIT
release: "0.2"
creator:
  - class: Organization
    name: cnscape contributors
tags: [copy-number, cancer]

inputs:
  Gene matrix:
    type: data
    doc: From cnscape run or cnscape project.
    position: {left: 0, top: 0}
  Clinical table:
    type: data
    doc: A row for each patient, with a survival time and a status.
    position: {left: 0, top: 130}
  Gene sets:
    type: data
    doc: A GMT file, such as those of MSigDB.
    position: {left: 0, top: 260}
  Short survival in days:
    type: float
    default: 365
    doc: The short group died before this many days.
    position: {left: 0, top: 390}
  Long survival in days:
    type: float
    default: 730
    doc: The long group lived beyond this many days.
    position: {left: 0, top: 520}
  Genome build:
    type: text
    default: auto
    restrictOnConnections: true
    doc: Taken from the dataset unless you choose one.
    position: {left: 0, top: 650}

outputs:
  Subtypes:
    outputSource: Find subtypes/clusters
  Markers of the subtypes:
    outputSource: Find subtypes/markers
  Predicted survival:
    outputSource: Predict survival/predictions
  Predictive genes:
    outputSource: Predict survival/genes
  Survival model:
    outputSource: Predict survival/model_table
  Pathways:
    outputSource: Test pathways/gene_sets_table
  Figures:
    outputSource: Write report/figures
  Report as PDF:
    outputSource: Write report/report_pdf
  Report:
    outputSource: Write report/report

steps:
  Find subtypes:
    doc: Tests whether the tumours fall into clusters.
    tool_id: cnscape_cluster
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 0}
    in:
      matrix: Gene matrix
      clinical: Clinical table
      build: Genome build
    out:
      clusters: {rename: "Subtypes (#{matrix})"}
      markers: {rename: "Markers of the subtypes (#{matrix})"}
      results: {hide: true, rename: "#{matrix}"}
      figures: {hide: true}
      confounders: {hide: true}
      assignments: {hide: true}
      alterations: {hide: true}
      choice_of_k: {hide: true}
      summary: {hide: true}
      findings: {hide: true}
  Predict survival:
    doc: Trains and cross-validates a predictor.
    tool_id: cnscape_classify
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 620}
    in:
      matrix: Gene matrix
      clinical: Clinical table
      build: Genome build
      grouping|short_days: Short survival in days
      grouping|long_days: Long survival in days
    state:
      grouping: {source: survival}
    out:
      predictions: {rename: "Predicted survival (#{matrix})"}
      genes: {rename: "Predictive genes (#{matrix})"}
      model_table: {rename: "Survival model (#{matrix})"}
      results: {hide: true, rename: "#{matrix}"}
      figures: {hide: true}
      confounders: {hide: true}
      accuracy: {hide: true}
      summary: {hide: true}
      findings: {hide: true}
  Test pathways:
    doc: Tests gene sets between the two groups.
    tool_id: cnscape_gsea
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 1240}
    in:
      matrix: Gene matrix
      clinical: Clinical table
      build: Genome build
      grouping|short_days: Short survival in days
      grouping|long_days: Long survival in days
      gene_sets: Gene sets
    state:
      grouping: {source: survival}
    out:
      gene_sets_table: {rename: "Pathways (#{matrix})"}
      results: {hide: true, rename: "#{matrix}"}
      figures: {hide: true}
      confounders: {hide: true}
      ranking: {hide: true}
      summary: {hide: true}
      findings: {hide: true}
  Write report:
    doc: Gathers the findings and figures.
    tool_id: cnscape_report
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 1860}
    in:
      results: [Find subtypes/results, Predict survival/results, Test pathways/results]
    state:
      title: Subtypes, survival and pathways
    out:
      figures: {rename: "Figures (#{results})"}
      report_pdf: {rename: "Report as PDF (#{results})"}
      report: {rename: "Report (#{results})"}
