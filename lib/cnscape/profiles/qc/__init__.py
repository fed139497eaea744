"""Checks on samples: outliers, duplicates, and tumours against their normals."""
