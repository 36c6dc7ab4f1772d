"""Results and events: frozen dataclasses, each with one JSON form, and quick to import."""
