class: GalaxyWorkflow
label: "cnscape: the published method, step by step"
doc: >-
  The method of Freire et al. 2008 (doi 10.1371/journal.pone.0004076) in five steps. It calls 5% of any genome and
  gives no error rate, so use it to reproduce the paper.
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
    outputSource: Baseline/levelled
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
  Scan:
    doc: Computes the entropy at every position.
    tool_id: cnscape_scan
    tool_version: 0.2.0+galaxy0
    position: {left: 340, top: 0}
    in:
      cohort: Tumour segments
      build: Genome build
    state:
      method: {method: published}
    out:
      track: {hide: true}
  Baseline:
    doc: Takes the baseline off the track.
    tool_id: cnscape_baseline
    tool_version: 0.2.0+galaxy0
    position: {left: 680, top: 0}
    in:
      method|track: Scan/track
      build: Genome build
    state:
      method: {method: published}
    out:
      levelled: {rename: "Entropy track, published method (#{method.cohort})"}
  Call:
    doc: Finds the regions and their carriers.
    tool_id: cnscape_call
    tool_version: 0.2.0+galaxy0
    position: {left: 1020, top: 0}
    in:
      track: Baseline/levelled
      cohort: Tumour segments
      build: Genome build
    state:
      method: {method: published}
    out:
      calls: {rename: "Region calls, published method (#{cohort})"}
      arms: {rename: "Arms, published method (#{cohort})"}
      summary: {rename: "Settings and methods, published method (#{cohort})"}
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
      annotated: {rename: "Recurrent regions, published method (#{cohort})"}
      region_genes: {rename: "Genes of the regions, published method (#{cohort})"}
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
      cnar: {rename: "Gene matrix, published method (#{cohort})"}
      gene_calls: {rename: "Gene calls, published method (#{cohort})"}
