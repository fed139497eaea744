"""The table reader that every format shares: from a file's bytes to validated columns."""
