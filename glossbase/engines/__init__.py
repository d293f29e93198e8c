"""What gives a draft translation of a sentence: a local model, or a chat server. No database."""
