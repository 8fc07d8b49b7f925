import pytest

from cgef_model.store.facts import Facts
from tests.routing.pantry import pantry_site


@pytest.fixture
def pantry():
    return pantry_site()


@pytest.fixture
def facts(pantry):
    with Facts(pantry.facts_file) as opened:
        yield opened
