"""Clinical tables, survival coding and tumour-normal pairs."""
