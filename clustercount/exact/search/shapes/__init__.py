"""Searches that keep every solution: for sizes, frozen variables, marginals and circuits."""
