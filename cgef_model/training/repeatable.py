"""Choose the device, and make a run on it repeatable."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch


@contextmanager
def repeatable(seed: int) -> Iterator[torch.device]:
    """Seed torch and give the GPU if there is one, else the CPU. The caller's random state is put back afterwards."""
    gpus = [torch.cuda.current_device()] if torch.cuda.is_available() else []
    strict = torch.are_deterministic_algorithms_enabled()
    with torch.random.fork_rng(gpus):
        torch.manual_seed(seed)
        if not gpus:
            yield torch.device("cpu")
            return
        # A GPU otherwise adds scattered values in whatever order its threads finish.
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        if not strict:
            torch.use_deterministic_algorithms(True, warn_only=True)
        try:
            yield torch.device("cuda", gpus[0])
        finally:
            if not strict:
                torch.use_deterministic_algorithms(False)
