"""One thin module per command group. Each imports the library late, so that --help starts quickly."""
