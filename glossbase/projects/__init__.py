"""What users edit: projects, glossaries, memories and review decisions; and the resolver."""
