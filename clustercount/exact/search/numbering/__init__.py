"""Numbers the clusters: the count, a solution in each, and the cluster of each solution."""
