import numpy as np
import pytest
import torch

from cgef_model.progress import silent
from cgef_model.store.facts import Facts
from cgef_model.training.encoder_choice import ENGLISH, MULTILINGUAL, default_encoder, exported_encoder
from cgef_model.training.export import load_transformer
from tests.evaluation.made_up import made_up_records, made_up_site

TITLES = [
    "Why does my stout taste sour?",
    "Why does my lager smell odd?",
    "Kegs",
    "Où acheter du houblon ? 🍺",
    "a " * 400,
]


def test_the_export_matches_transformers_and_does_not_depend_on_the_batch():
    encoder = exported_encoder(ENGLISH, silent)
    model, tokenizer = load_transformer(ENGLISH)
    batch = tokenizer(TITLES, padding=True, truncation=True, max_length=128, return_tensors="pt")
    with torch.no_grad():
        exact = torch.nn.functional.normalize(model(batch["input_ids"], batch["attention_mask"])).numpy()
    together = encoder.encode(TITLES)
    assert (together * exact).sum(axis=1).min() > 0.98
    assert np.concatenate([encoder.encode([title]) for title in TITLES]) == pytest.approx(together, abs=1e-6)


@pytest.mark.parametrize(
    ("title", "encoder"),
    [
        ("How do I store yeast?", ENGLISH),
        ("Как хранить дрожжи в Python?", MULTILINGUAL),
        ("Como guardar o fermento?", MULTILINGUAL),
        ("¿Cómo se guarda la levadura?", MULTILINGUAL),
        ("酵母の保存方法は？", MULTILINGUAL),
    ],
)
def test_the_default_encoder_follows_the_language_of_the_titles(title, encoder):
    records = [each._replace(title=title) if hasattr(each, "title") else each for each in made_up_records(20)]
    with Facts(made_up_site(records).facts_file) as facts:
        assert default_encoder(facts) == encoder
