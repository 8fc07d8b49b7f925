"""The exported title encoder, run by ONNX Runtime."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cgef_model.errors import StoreError
from cgef_model.store.checksum import checksum_of_files
from cgef_model.store.history import Floats

_BATCH_TOKENS = 384


def encoder_checksum(folder: Path) -> int:
    return checksum_of_files(folder / name for name in ("encoder.onnx", "weights.bin", "tokenizer.json"))


class Encoder:
    """A folder with encoder.onnx, its weights, tokenizer.json and encoder.json.

    A text's vector never depends on what it is batched with: only texts of one length share a batch, and the
    exported graph quantises each token on its own.
    """

    def __init__(self, folder: Path) -> None:
        described = json.loads((folder / "encoder.json").read_bytes())
        self.folder = folder
        self.fingerprint = f"{int(described['fingerprint'], 16):016x}"
        self.width = int(described["width"])
        self._checksum = described["checksum"]

    def load(self) -> None:
        """Open the files now, so that they may be replaced while this encoder is in use."""
        _ = self._runtime

    def encode(self, texts: Sequence[str]) -> Floats:
        """[texts, width], of unit length."""
        tokenizer, session = self._runtime
        tokens = [tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)
        for index, ids in enumerate(tokens):
            by_length[len(ids)].append(index)
        batches = []
        for length, indexes in by_length.items():
            size = max(1, _BATCH_TOKENS // length)
            batches += [indexes[start : start + size] for start in range(0, len(indexes), size)]
        vectors = np.empty((len(texts), self.width), np.float32)

        def run(batch: list[int]) -> None:
            vectors[batch] = session.run(None, {"tokens": np.array([tokens[index] for index in batch], np.int64)})[0]

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(run, batches))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)

    @cached_property
    def _runtime(self) -> tuple[Any, Any]:
        try:
            with ThreadPoolExecutor(1) as pool:
                checksum = pool.submit(encoder_checksum, self.folder)
                opened = self._open()
                if checksum.result() != self._checksum:
                    raise ValueError("its files fail their checksum")
                return opened
        except ImportError:
            raise
        except Exception as error:  # neither library has a narrower base class
            raise StoreError(
                f"The title encoder in {self.folder} is damaged ({error}). Make a new one: cgef train"
            ) from error

    def _open(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole batches in parallel are faster than threads within one
        # Optimising triples the time to load, and does not speed up a graph that is nearly all 8-bit products.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        session = onnxruntime.InferenceSession(self.folder / "encoder.onnx", options, ["CPUExecutionProvider"])
        return Tokenizer.from_file(str(self.folder / "tokenizer.json")), session
