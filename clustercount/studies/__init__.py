"""Compare, sweep and verify, and their results files."""
