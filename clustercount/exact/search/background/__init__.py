"""Work that goes on beside the portfolios of a long count."""
