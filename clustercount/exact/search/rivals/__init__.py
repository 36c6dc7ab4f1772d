"""Ways to count that use no clauses. Each suits one kind of problem, and races the search on it."""
