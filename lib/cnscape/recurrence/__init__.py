"""The cohort along the genome: entropy, baseline, regions, significance and germline evidence."""
