"""Findings and methods text, generated from results."""
