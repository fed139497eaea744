"""The region classifier's coefficients. ``scripts/fit_region_classifier.py`` writes this file."""

SOMATIC_FRACTION = 0.53
WITH_CATALOGUE = {
    "breakpoint_clustering": -4.09,
    "extent_similarity": -5.62,
    "cross_locus_correlation": -6.47,
    "common_variant_overlap": -2.9,
    "segdup_overlap": -1.99,
    "centromere_proximity": -2.6,
    "opposite_prevalence": -2.12,
    "shallow_prevalence": -5.75,
    "long_event_enrichment": 0.65,
    "intercept": 4.51,
}
WITHOUT_CATALOGUE = {
    "breakpoint_clustering": -5.59,
    "extent_similarity": -5.38,
    "cross_locus_correlation": -5.47,
    "common_variant_overlap": -2.9,
    "segdup_overlap": -4.6,
    "centromere_proximity": -2.53,
    "opposite_prevalence": -2.86,
    "shallow_prevalence": -5.89,
    "long_event_enrichment": 0.59,
    "intercept": 4.6,
}
