"""Damage to a stored model is named, and never ranks anyone."""

import pytest

from cgef_model import Finder
from cgef_model.errors import StoreError


def flip_a_bit(file):
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)


@pytest.mark.parametrize("part", ["model.json", "users.npy", "weights.bin", "tokenizer.json"])
def test_one_changed_bit_is_noticed(demo_site, part):
    flip_a_bit(next(demo_site.folder.rglob(part)))
    with pytest.raises(StoreError, match=r"damaged.*cgef train"):
        Finder(demo_site)


def test_a_card_that_is_still_json_is_checked_too(demo_site):
    card = demo_site.folder / "model.json"
    card.write_text(card.read_text().replace('"longest_gap"', '"longest_gaq"'))
    with pytest.raises(StoreError, match="checksum"):
        Finder(demo_site)
