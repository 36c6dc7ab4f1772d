"""Every table and picture."""
