"""Techniques for graph colouring."""
