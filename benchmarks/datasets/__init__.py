"""Real and simulated inputs that benchmarks and tests share."""
