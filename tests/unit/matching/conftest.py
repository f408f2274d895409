from pathlib import Path

import pytest

from shortlist.server.matching.matcher import Matcher
from shortlist.server.matching.model import load_model


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture(scope="session")
def matcher(model):
    return Matcher(model)


@pytest.fixture(scope="session")
def resumes():
    """The text of each fictional résumé, by field."""
    paths = sorted((Path(__file__).parents[2] / "resumes").glob("*.txt"))
    return {path.stem: path.read_text("utf-8") for path in paths}
