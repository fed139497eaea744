"""One small module a command: read, call, write."""
