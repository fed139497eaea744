"""Genomes, gene models and catalogues: their files and their download."""
