"""Timings and peak memory at ten times the usual size. Each module has ``measure_jobs(scratch)``, which yields rows."""
