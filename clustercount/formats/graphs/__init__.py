"""The formats of graphs, which are read as colouring problems."""
