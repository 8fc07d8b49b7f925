"""Pick a site's title encoder, and export each encoder only once."""

import hashlib
import re
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from cgef_model.errors import StoreError
from cgef_model.progress import Progress, Step
from cgef_model.ranking.encoder import Encoder
from cgef_model.store.facts import Facts
from cgef_model.store.site import home

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Not "in", "i", "an" or "is", which are as common in Italian, German or Dutch.
_ENGLISH_WORD = re.compile(r"(?<!\S)(the|of|to|and|for|how|what|why|with|can|does|on|are|from|when|it)(?!\S)")


def default_encoder(facts: Facts) -> str:
    """English, unless the host names another language or few titles hold a common English word."""
    language = (facts.meta.get("host") or "").split(".")[0]
    if len(language) == 2 and str(facts.meta["host"]).endswith(".stackoverflow.com"):
        return MULTILINGUAL
    titles = [title for (title,) in facts.select("SELECT title FROM questions ORDER BY id DESC LIMIT 1000")]
    english = sum(bool(_ENGLISH_WORD.search(title.lower())) for title in titles)
    return ENGLISH if english >= len(titles) / 3 else MULTILINGUAL


def full_name(encoder: str) -> str:
    """A folder's absolute path, or a Hugging Face name as it is."""
    folder = Path(encoder).expanduser()
    return str(folder.resolve()) if folder.is_dir() else encoder


def exported_encoder(name: str, progress: Progress) -> Encoder:
    """The export kept in the data folder, made first if it is missing or damaged."""
    source = Path(name)
    files = sorted(filter(Path.is_file, source.glob("*"))) if source.is_dir() else []
    identity = repr([name, *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)])
    folder = home() / "encoders" / hashlib.blake2b(identity.encode(), digest_size=8).hexdigest()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        with suppress(OSError, ValueError, KeyError, StoreError):
            encoder = Encoder(folder)
            encoder.load()
            return encoder
        progress(Step("Preparing", 0, None, name))
        from cgef_model.training.export import export_encoder, load_transformer

        draft = folder.with_suffix(".draft")
        for stale in draft, folder:
            shutil.rmtree(stale, ignore_errors=True)
        export_encoder(*load_transformer(name), draft)
        progress(Step("Preparing", 1, 1, name))
        return Encoder(draft.rename(folder))
