"""Scores of one tumour at a time: aneuploidy, allelic scars and copy-number classes."""
