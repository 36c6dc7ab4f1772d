"""Removes hidden variables, since the three-way search cannot take them."""
