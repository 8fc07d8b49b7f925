"""Load a title encoder with transformers, and export it for ONNX Runtime."""

import hashlib
import io
import json
import warnings
from pathlib import Path
from typing import Any

import onnx
import torch
import transformers
from tokenizers import Tokenizer

from cgef_model.errors import TrainingError
from cgef_model.ranking.encoder import Encoder, encoder_checksum
from cgef_model.training.quantise import quantise_graph

MAX_TOKENS = 128
_CHECK_TITLE = "Does the exported encoder still read a title as the original does?"


class TitleModel(torch.nn.Module):
    """A transformer and its pooling: the mean of the tokens for a sentence encoder that asks for it, else [CLS]."""

    def __init__(self, transformer: Any, mean_pooling: bool) -> None:
        super().__init__()
        self.transformer, self.mean_pooling = transformer, mean_pooling

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        """[titles, tokens] to [titles, width], not normalised."""
        states: torch.Tensor = self.transformer(input_ids=tokens, attention_mask=mask).last_hidden_state
        if not self.mean_pooling:
            return states[:, 0]
        return states.mean(1) if mask is None else (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def load_transformer(name: str) -> tuple[TitleModel, Any]:
    """The model and tokenizer with this Hugging Face name, or in this folder."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model = transformers.AutoModel.from_pretrained(
            name, attn_implementation="eager", dtype=torch.float32, trust_remote_code=False
        )
        pooling = transformers.utils.cached_file(
            name, "1_Pooling/config.json", _raise_exceptions_for_missing_entries=False
        )
    except Exception as error:  # the hub's client and transformers share no base class
        cause = str(error).strip().partition("\n")[0]
        raise TrainingError(
            f"The title encoder {name} could not be downloaded or loaded: {cause}\n"
            "Check the name and the connection, or use a copy on disk with --encoder FOLDER. "
            "Any facts already read are kept, and `cgef train` goes on from them."
        ) from error
    mean_pooling = pooling is not None and not json.loads(Path(pooling).read_bytes()).get("pooling_mode_cls_token")
    return TitleModel(model, mean_pooling).eval(), tokenizer


def export_encoder(model: TitleModel, tokenizer: Any, folder: Path) -> Encoder:
    """Write the folder that `Encoder` reads, and check it against the original."""
    model = model.cpu().eval()
    folder.mkdir(parents=True, exist_ok=True)
    plain_tokenizer = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    plain_tokenizer.no_padding()
    plain_tokenizer.enable_truncation(min(MAX_TOKENS, tokenizer.model_max_length))
    plain_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    try:
        graph = _trace(model, torch.tensor([plain_tokenizer.encode("A short title").ids] * 2))
    except (RuntimeError, ValueError, AttributeError, TypeError) as error:
        raise _unsuitable(str(error).partition("\n")[0]) from error
    quantise_graph(graph)
    fingerprint = hashlib.blake2b(graph.SerializeToString() + plain_tokenizer.to_str().encode(), digest_size=8)
    # Weights in their own file are memory-mapped, which makes a cold start faster.
    onnx.save(graph, folder / "encoder.onnx", save_as_external_data=True, location="weights.bin")
    with torch.no_grad():
        exact = torch.nn.functional.normalize(model(torch.tensor([plain_tokenizer.encode(_CHECK_TITLE).ids])))[0]
    described = {"fingerprint": fingerprint.hexdigest(), "width": len(exact), "checksum": encoder_checksum(folder)}
    (folder / "encoder.json").write_text(json.dumps(described))
    encoder = Encoder(folder)
    if not (agreement := float(encoder.encode([_CHECK_TITLE])[0] @ exact.numpy())) > 0.9:
        raise _unsuitable(f"the export has a cosine of only {agreement:.2f} with the original")
    return encoder


def _trace(model: TitleModel, tokens: torch.Tensor) -> onnx.ModelProto:
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes two seconds; the dynamo one takes ten times as long.
        torch.onnx.export(
            model,
            (tokens,),
            buffer,
            input_names=["tokens"],
            dynamic_axes={"tokens": {0: "titles", 1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
    return onnx.load_from_string(buffer.getvalue())


def _unsuitable(cause: str) -> TrainingError:
    return TrainingError(f"This encoder cannot be exported ({cause}). Give --encoder a BERT-like text encoder.")
