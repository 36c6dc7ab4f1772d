"""The search engine's own search for a path."""
