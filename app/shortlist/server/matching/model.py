"""The sentence model. Run this module to fetch it ahead of the first score."""

import hashlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
DIMENSIONS = 384
MAX_TOKENS = 96
HUB_SECONDS = 5

Vectors = NDArray[np.float32]


class ModelUnavailable(RuntimeError):
    """The model cannot be found, fetched or read. The message names the cause."""


class Model:
    """Turns short texts into unit vectors, on one thread.

    Vectors can be compared only if they come from models with the same `fingerprint`.
    """

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        # ONNX Runtime reports to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self.fingerprint = f"{_digest(weights)}-{_digest(tokenizer)}"

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One row a text.

        Texts go through singly. A quantised model picks its rounding from all the values in a
        batch, so a text's vector, and with it a score, would vary with its neighbours.
        """
        vectors = [self._embed_one(text) for text in texts]
        return np.array(vectors, np.float32).reshape(len(texts), DIMENSIONS)

    def _embed_one(self, text: str) -> Vectors:
        valid = text.encode(errors="replace").decode()  # JSON can carry half of an emoji.
        ids = np.array([self._tokenizer.encode(valid).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vector: Vectors = self._session.run(None, inputs)[0][0].mean(axis=0)
        vector /= np.linalg.norm(vector)
        return vector


def load_model() -> Model:
    """Read the folder that `SHORTLIST_MODEL` names, or else the cache, filling it if need be."""
    folder = os.environ.get("SHORTLIST_MODEL")
    weights, tokenizer = (
        _from_folder(Path(folder).expanduser(), name) if folder else _from_cache(name)
        for name in (WEIGHTS, TOKENIZER)
    )
    try:
        return Model(weights, tokenizer)
    except Exception as error:  # Both libraries raise direct subclasses of Exception.
        raise ModelUnavailable(
            f"The match model in {tokenizer.parent} cannot be loaded: {error}"
        ) from error


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]


def _from_folder(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise ModelUnavailable(
            f"SHORTLIST_MODEL names {folder}, which has no {name}. "
            f"It needs {WEIGHTS} and {TOKENIZER} from {REPOSITORY}."
        )
    return folder / name


def _from_cache(name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # Read when the library is imported.
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(REPOSITORY, name), str):
        return Path(cached)
    try:
        # A download keeps trying a hub that is down for half a minute or more. This asks once.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, name), token=False, timeout=HUB_SECONDS)
        return Path(hub.hf_hub_download(REPOSITORY, name, token=False))
    except Exception as error:  # The hub's errors, its HTTP client's and the disk's share no base.
        raise ModelUnavailable(
            f"The match model {REPOSITORY} could not be downloaded: {error} "
            "To do without a connection, set SHORTLIST_MODEL to a folder that holds it."
        ) from error


if __name__ == "__main__":
    try:
        load_model()
    except ModelUnavailable as error:
        sys.exit(str(error))
    print("The match model is ready.")
