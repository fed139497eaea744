"""Frozen dataclasses that hold the result of each analysis."""
