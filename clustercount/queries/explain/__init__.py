"""Why a problem has the figures that it has."""
