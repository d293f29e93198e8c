"""Files to records and back, a module for each format. Nothing here knows the database."""
