from tests.studies.conftest import folder

__all__ = ["folder"]
