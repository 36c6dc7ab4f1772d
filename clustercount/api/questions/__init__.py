"""The public functions that look inside the clusters of one problem."""
