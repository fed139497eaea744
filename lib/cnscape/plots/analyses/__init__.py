"""The figures of each analysis command, in a module of its name."""
