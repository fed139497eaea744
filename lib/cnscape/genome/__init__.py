"""Builds, intervals, cytobands, gene models and known variants."""
