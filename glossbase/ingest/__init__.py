"""Files in: readers, taggers and loaders."""
