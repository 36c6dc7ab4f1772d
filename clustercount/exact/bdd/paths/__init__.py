"""Paths between solutions, and proofs that there are none."""
