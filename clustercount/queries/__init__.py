"""Each question about clusters, written once against `exact/compiled.py`."""
