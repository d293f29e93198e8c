"""The workbench and its HTTP API: a skin over `api`, as the command line is."""
