"""Short words that English shares with other languages do not make a site English."""

import pytest

from cgef_model.records import Question
from cgef_model.store.facts import Facts
from cgef_model.training.encoder_choice import ENGLISH, MULTILINGUAL, default_encoder
from tests.evaluation.made_up import START, made_up_site


@pytest.mark.parametrize(
    ("title", "encoder"),
    [
        ("Come conservare i lieviti in casa?", MULTILINGUAL),
        ("Woran liegt es, dass Hefe in der Flasche an Kraft verliert?", MULTILINGUAL),
        ("Waarom is mijn bier zuur?", MULTILINGUAL),
        ("Why is my beer sour?", ENGLISH),
    ],
)
def test_a_site_in_a_related_language_gets_the_multilingual_encoder(title, encoder):
    with Facts(made_up_site([Question(1, START, 5, title, "", 0, None, None, None)]).facts_file) as facts:
        assert default_encoder(facts) == encoder
