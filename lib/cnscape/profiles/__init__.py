"""One sample at a time: segmentation, centring, quality and simulation."""
