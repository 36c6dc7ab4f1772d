"""Cuts a hard component into cubes, which are counted apart: on any core, machine or day."""
