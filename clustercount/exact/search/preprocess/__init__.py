"""Simplifies a formula before the search."""
