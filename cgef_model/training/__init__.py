"""Training: the only importer of torch, torch_geometric and transformers."""
