"""The release number, apart from the public API so that lower layers can import it."""

VERSION = "0.2.0"
