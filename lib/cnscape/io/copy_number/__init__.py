"""Readers for the segments and probes of every supported caller."""
