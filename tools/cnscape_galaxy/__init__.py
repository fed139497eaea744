"""What a Galaxy job adds to a command: datasets in, messages in the terms of the form, and metadata out."""
