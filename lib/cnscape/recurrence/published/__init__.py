"""The entropy scan of Freire et al. (2008), PLoS ONE 3:e4076: scan, baseline, call."""
