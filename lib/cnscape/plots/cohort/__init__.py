"""Figures of a cohort and its regions."""
