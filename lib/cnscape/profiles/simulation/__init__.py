"""Cohorts with known truth: markers, events, segments, probes and what a clinic would add."""
