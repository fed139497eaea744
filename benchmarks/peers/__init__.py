"""Other tools, configured to do the same work as cnscape."""
