"""Every file format: the only code that knows dialects and 1-based positions."""
