"""Timings at the sizes that users bring. Each module has ``measure_jobs(scratch)``, which yields rows."""
