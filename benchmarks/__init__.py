"""Measurements against peers and targets. `python -m benchmarks --help` lists them."""
