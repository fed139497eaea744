"""Finding subtypes."""
