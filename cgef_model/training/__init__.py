"""Training: the only importer of torch, torch_geometric and transformers."""

import os

# By default torch's threads spin between operations, which makes training many times slower on a busy machine.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
