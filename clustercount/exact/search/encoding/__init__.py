"""Writes a problem as clauses."""
