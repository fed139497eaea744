"""Gene set enrichment."""
