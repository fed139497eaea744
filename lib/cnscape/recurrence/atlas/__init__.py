"""A pan-cancer atlas of aggregates by position, as prior evidence for a cohort and as a reference to compare with."""
