"""Runs several strategies on one component, and takes the first to finish."""
