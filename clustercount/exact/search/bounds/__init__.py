"""Proved bounds on the clusters of a formula that is too hard to count."""
