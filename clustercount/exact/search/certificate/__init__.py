"""Writes certificates, by observing the passes and the search. See docs/certificates.md."""
