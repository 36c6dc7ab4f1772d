"""Estimates the clusters by counting random cubes exactly."""
