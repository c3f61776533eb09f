"""A trained model, run with ONNX."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from tokenizers import Tokenizer

from mosaic import progress
from mosaic.arrays import Floats, Ints
from mosaic.errors import MosaicError
from mosaic.files.folders import read_record
from mosaic.grammaticality.encoding import Encoded, Encoder, even_batches, lengths_of, padded
from mosaic.grammaticality.scheme import ENGLISH, OUTPUTS
from mosaic.grammaticality.settings import Recipe

SHIPPED = Path(__file__).with_name("model")
KIND, FORMAT = "grammaticality train", 1
TOKENIZER = "tokenizer.json"

CHUNK = 10_000
"""Utterances held as tokens at one time."""

BATCH_TOKENS = 512
"""So few that a batch's activations stay in the processor's cache."""

MOST_THREADS = 8


def weight_files(recipe: Recipe) -> list[str]:
    """One for each network that votes."""
    others = range(2, 1 + (1 if recipe.student else recipe.voters))
    return ["model.onnx", *(f"model-{number}.onnx" for number in others)]


def runtime() -> Any:
    """The onnxruntime module, with its telemetry off: users hold children's transcripts."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Classifier:
    """The shipped English model, or one in a folder written by `mosaic grammaticality train`."""

    def __init__(self, model: str | Path | None = None) -> None:
        self.folder = SHIPPED if model is None else Path(model)
        self.record = read_record(self.folder, KIND, FORMAT)
        try:
            self.recipe = Recipe(**self.record["recipe"])
            self.categories: list[str] = self.record["categories"]
            self.languages: list[str] = self.record.get("languages", [ENGLISH])
            self.labelled_in: str = self.record.get("labelled_in", ENGLISH)
            tokenizer = Tokenizer.from_file(str(self.folder / TOKENIZER))
            self._encoder = Encoder(tokenizer, **self.record["layout"])
        except Exception as error:  # tokenizers raises nothing more specific
            raise self._damaged(error) from None
        self.bare = self._encoder.bare
        self.context = 0 if self.bare else self.recipe.context
        self.decision = self.recipe.decision

    def _damaged(self, error: Exception) -> MosaicError:
        return MosaicError(
            f"The model in {self.folder} is damaged. Restore it, or train it again. ({error})"
        )

    def digest(self) -> str:
        """The SHA-256 of its first network, by which a result can name the model."""
        with (self.folder / weight_files(self.recipe)[0]).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def _sessions(self) -> list[Any]:
        onnxruntime = runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole batches side by side waste less
        try:
            return [
                onnxruntime.InferenceSession(
                    str(self.folder / name),
                    options,
                    ["CPUExecutionProvider"],
                    disabled_optimizers=["SkipLayerNormFusion"],  # slower than its two parts
                )
                for name in weight_files(self.recipe)
            ]
        except Exception as error:  # nor does onnxruntime
            raise self._damaged(error) from None

    def __call__(self, inputs: pl.DataFrame) -> Floats:
        """Probabilities for each `context` and `text`; NaN for an utterance too long to read."""
        keys = ["context", "text"]
        distinct = inputs.select(keys).unique(maintain_order=True).with_row_index()
        result = np.full((len(distinct), OUTPUTS), np.nan)
        with progress.step("Labelling", len(distinct)) as advance:
            for start in range(0, len(distinct), CHUNK):
                rows = self._encoder(distinct[start : start + CHUNK])
                self._label(rows, result[start : start + CHUNK], advance)
        places: Ints = inputs.join(distinct, on=keys, maintain_order="left")["index"].to_numpy()
        return result[places]

    def _label(self, rows: list[Encoded], result: Floats, advance: progress.Advance) -> None:
        sessions = self._sessions

        def run(batch: Ints) -> int:
            ids, parts = padded([rows[index] for index in batch])
            if ids.shape[1] <= self._encoder.limit:
                votes = [each.run(None, {"ids": ids, "parts": parts})[0] for each in sessions]
                result[batch] = np.mean(votes, axis=0)
            return len(batch)

        with ThreadPoolExecutor(min(_cores(), MOST_THREADS)) as threads:
            for done in threads.map(run, even_batches(lengths_of(rows), BATCH_TOKENS)):
                advance(done)
