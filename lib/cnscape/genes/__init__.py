"""The gene matrix: projection, classification, clustering, gene sets and survival."""
