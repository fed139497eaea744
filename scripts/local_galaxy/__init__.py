"""A real Galaxy on this machine, for trying and testing the tools. See `python -m scripts.local_galaxy --help`."""
