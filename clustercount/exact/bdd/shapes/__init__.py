"""What the diagrams say beyond a count: sizes, frozen variables, marginals, one flat BDD."""
