"""One reader per format: a generator from a file to small records. Readers know no database."""
