"""Error rates and sharpness on real and simulated cohorts. Run one as `python -m benchmarks.accuracy.NAME`."""
