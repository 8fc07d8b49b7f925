"""Title vectors, cached by title in one append-only file per encoder, and memory-mapped to serve."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cgef_model.parallel import for_each
from cgef_model.progress import Progress, Step, silent
from cgef_model.ranking.encoder import Encoder
from cgef_model.store.facts import Facts
from cgef_model.store.history import Floats, History, Ints, rows_of
from cgef_model.store.site import Site

_SAVE_EVERY = 2048
BLOCK_VALUES = 400_000  # a block stays in the CPU's cache, and is too small to wake BLAS's own threads
_FEW_DIRECTIONS = 4  # up to here, one product each is faster than a product of matrices

Bytes = NDArray[np.int8]


def quantise(vectors: Floats) -> tuple[Bytes, Floats]:
    """Bytes, and the factor that gives each row unit length.

    Sums of byte products are exact in float32, so a similarity never depends on batching or on row order.
    """
    codes = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-12)))
    return codes.astype(np.int8), 1 / np.linalg.norm(codes, axis=1).clip(1).astype(np.float32)


class TitleVectors:
    """The vector of each question in a history. Titles that the cache lacks are encoded.

    With `save`, which needs the site's write lock, they are added to the cache as they are finished.
    """

    def __init__(
        self,
        site: Site,
        encoder: Encoder,
        facts: Facts,
        history: History,
        *,
        save: bool = False,
        progress: Progress = silent,
    ) -> None:
        self._layout = np.dtype([("key", "<i8"), ("scale", "<f4"), ("code", "i1", encoder.width)])
        file = site.folder / "vectors" / f"{encoder.fingerprint}.bin"
        self._records = self._map(file)
        self._rows = self._find(history)
        missing = np.flatnonzero(self._rows < 0)
        missing = np.sort(missing[np.unique(history.title_keys[missing], return_index=True)[1]])
        self.questions, self.newly_encoded = len(history.asked), len(missing)
        if not len(missing):
            return
        unsaved = []
        for start in range(0, len(missing), _SAVE_EVERY):
            progress(Step("Encoding", start, len(missing)))
            rows = missing[start : start + _SAVE_EVERY]
            ids = history.question_ids[rows].tolist()
            titles = facts.titles(ids)
            records = np.empty(len(rows), self._layout)
            records["key"] = history.title_keys[rows]
            records["code"], records["scale"] = quantise(encoder.encode([titles[id] for id in ids]))
            if save:
                self._append(file, records)
            else:
                unsaved.append(records)
        progress(Step("Encoding", len(missing), len(missing)))
        self._records = self._map(file) if save else np.concatenate([self._records, *unsaved])
        self._rows = self._find(history)

    def dense(self, question_rows: Ints | slice = slice(None)) -> Floats:
        """[questions, width], of unit length."""
        records = self._records[self._rows[question_rows]]
        return records["code"] * records["scale"][:, None]

    @staticmethod
    def rounded(vectors: Floats) -> Floats:
        """These vectors as `dense` would give them back."""
        codes, scales = quantise(vectors)
        return codes * scales[:, None]

    def project(self, directions: Floats) -> Floats:
        """[directions, questions]: the dot product of each of [directions, width] with each question's vector."""
        codes, scales = quantise(directions)
        left = codes.astype(np.float32)
        products = np.empty((len(directions), len(self._records)), np.float32)
        size = BLOCK_VALUES // codes.shape[1]

        def fill(start: int) -> None:
            block = slice(start, start + size)
            rows = self._records["code"][block].astype(np.float32)
            products[:, block] = (rows @ left[..., None])[..., 0] if len(left) <= _FEW_DIRECTIONS else (rows @ left.T).T

        for_each(len(self._records), fill, range(0, len(self._records), size))
        products *= self._scales
        products *= (scales * np.linalg.norm(directions, axis=1)).astype(np.float32)[:, None]
        return np.take(products, self._rows, axis=1)

    @cached_property
    def _scales(self) -> Floats:
        return np.array(self._records["scale"])

    def _find(self, history: History) -> Ints:
        return rows_of(history.title_keys, np.array(self._records["key"]))

    def _map(self, file: Path) -> NDArray[np.void]:
        count = file.stat().st_size // self._layout.itemsize if file.exists() else 0
        return np.asarray(np.memmap(file, self._layout, "r", shape=count)) if count else np.empty(0, self._layout)

    def _append(self, file: Path, records: NDArray[np.void]) -> None:
        file.parent.mkdir(exist_ok=True)
        with file.open("ab") as out:
            if torn := out.tell() % self._layout.itemsize:
                out.truncate(out.tell() - torn)
            out.write(records.tobytes())


def forget_vectors(site: Site, keep: Iterable[Encoder]) -> None:
    """Remove the caches of all other encoders. Needs the site's write lock."""
    kept = {encoder.fingerprint for encoder in keep}
    for file in site.folder.glob("vectors/*.bin"):
        if file.stem not in kept:
            with suppress(PermissionError):  # on Windows, while a reader has it mapped
                file.unlink()
