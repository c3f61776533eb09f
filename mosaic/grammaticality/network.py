"""A pretrained model with a linear head on the mean of the utterance's tokens."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
import torch
import transformers
from tokenizers import Tokenizer

from mosaic import progress
from mosaic.arrays import Floats
from mosaic.errors import MosaicError
from mosaic.grammaticality.encoding import Encoded, Encoder, even_batches, lengths_of, padded
from mosaic.grammaticality.scheme import LABELS, OUTPUTS
from mosaic.grammaticality.vocabulary import cut_down

MOST_TOKENS = 512


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def fast_arithmetic() -> AbstractContextManager[Any]:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    kind = device().type
    if kind == "cpu":
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    else:
        native = kind == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    fast: AbstractContextManager[Any] = torch.autocast(kind, torch.bfloat16, enabled=native)
    return fast


def probabilities_of(logits: torch.Tensor) -> torch.Tensor:
    labels, categories = logits[:, : len(LABELS)], logits[:, len(LABELS) :]
    return torch.cat([labels.softmax(1), categories.sigmoid()], 1)


class Network(torch.nn.Module):  # type: ignore[misc]
    """Subclasses say how token ids become one vector."""

    def __init__(self, encoder: Encoder, width: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = torch.nn.Linear(width, OUTPUTS)

    def summary(self, ids: torch.Tensor, parts: torch.Tensor, masked: bool) -> torch.Tensor:
        raise NotImplementedError

    def freeze(self, layers: int, embeddings: bool) -> None:
        """Keep a pretrained model's lower layers as they are, and unless asked, its embeddings."""

    def forward(self, ids: torch.Tensor, parts: torch.Tensor, masked: bool = True) -> torch.Tensor:
        return self.head(self.summary(ids, parts, masked))

    def encode(self, inputs: pl.DataFrame) -> list[Encoded]:
        rows = self.encoder(inputs)
        if rows and (lengths := lengths_of(rows)).max() > self.encoder.limit:
            raise MosaicError(
                f"'{inputs['text'][int(lengths.argmax())][:40]}...' is longer than the model's "
                f"{self.encoder.limit} tokens. Split it, or leave it out."
            )
        return rows

    def logits(self, rows: list[Encoded]) -> torch.Tensor:
        return self(*(torch.from_numpy(array).to(device()) for array in padded(rows))).float()

    def predict(self, inputs: pl.DataFrame) -> Floats:
        rows, result = self.encode(inputs), np.empty((len(inputs), OUTPUTS))
        self.to(device()).eval()
        tokens = 1024 if device().type == "cpu" else 32_768
        with torch.no_grad(), fast_arithmetic(), progress.step("Predicting", len(rows)) as advance:
            for batch in even_batches(lengths_of(rows), tokens):
                logits = self.logits([rows[index] for index in batch])
                result[batch] = probabilities_of(logits).cpu().numpy()
                advance(len(batch))
        return result


class Transformer(Network):
    """Any Hugging Face encoder or decoder, by name or folder."""

    def __init__(self, name: str, layers: int | None = None) -> None:
        transformers.logging.set_verbosity_error()  # its unused heads are no news
        transformers.logging.disable_progress_bar()
        try:
            # On utterances this short, fused attention is several times slower to train.
            body = transformers.AutoModel.from_pretrained(name, attn_implementation="eager").float()
            words = transformers.AutoTokenizer.from_pretrained(name)
        except (OSError, ValueError) as error:
            raise MosaicError(
                f"Cannot load the model '{name}'. Give majority, svm, lstm, a Hugging Face name "
                f"(which needs a connection) or a model's folder. {str(error).splitlines()[0]}"
            ) from None
        if body.config.is_encoder_decoder:
            body = body.get_encoder()
        tokenizer = Tokenizer.from_str(words.backend_tokenizer.to_str())
        tokenizer.no_padding()
        tokenizer.no_truncation()
        last = words.eos_token_id if words.sep_token_id is None else words.sep_token_id
        first = next(n for n in (words.cls_token_id, words.bos_token_id, last) if n is not None)
        positions = getattr(body.config, "max_position_embeddings", MOST_TOKENS + 2)
        limit = min(MOST_TOKENS, positions - 2)  # RoBERTa keeps two positions for itself
        super().__init__(Encoder(tokenizer, first, last, limit), body.config.hidden_size)
        self.body = body
        self.body.config.use_cache = False
        # Without a mask, a decoder looks for packed sequences in a way that cannot be exported.
        self._causal = any(getattr(part, "is_causal", False) for part in body.modules())
        if layers:
            del self._layers[layers:]

    @property
    def _layers(self) -> torch.nn.ModuleList:
        return next(part for part in self.body.modules() if isinstance(part, torch.nn.ModuleList))

    def summary(self, ids: torch.Tensor, parts: torch.Tensor, masked: bool) -> torch.Tensor:
        mask = (parts > 0).long() if masked or self._causal else None
        states = self.body(input_ids=ids, attention_mask=mask).last_hidden_state
        own = (parts == 2).unsqueeze(2).to(states.dtype)
        return (states * own).sum(1) / own.sum(1)

    def keep_vocabulary(self, texts: Sequence[str], size: int) -> None:
        """Drop the word pieces that these texts need least. They are most of a model's size."""
        tokenizer, kept = cut_down(self.encoder.tokenizer, texts, size)
        self.encoder = replace(self.encoder, tokenizer=tokenizer)
        weights = self.body.get_input_embeddings().weight[kept].detach()
        self.body.set_input_embeddings(torch.nn.Embedding.from_pretrained(weights))

    def freeze(self, layers: int, embeddings: bool) -> None:
        """The embeddings are for long practice: a few thousand labels touch few of their rows."""
        if layers >= len(self._layers):
            raise MosaicError(f"The model has {len(self._layers)} layers. Give --frozen fewer.")
        self.body.requires_grad_(False)
        self._layers[layers:].requires_grad_(True)
        self.body.get_input_embeddings().requires_grad_(embeddings)
