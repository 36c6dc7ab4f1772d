"""The public functions that run message passing by itself."""
