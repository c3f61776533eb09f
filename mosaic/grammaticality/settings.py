"""How a classifier is trained."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from mosaic.settings import Settings, Several

_LSTM = {"learning_rate": 1e-3, "epochs": 20, "patience": 3, "batch": 100}
"""Defaults for a network that is not pretrained."""

MOST_TURNS = 10
Decision = Literal["expected", "likeliest"]


class Recipe(Settings):
    """How a classifier is trained. Its keywords are those of `mosaic grammaticality train`."""

    model: str = Field(
        default="FacebookAI/roberta-base",
        description="majority, svm, lstm, or a Hugging Face encoder or decoder (name or folder).",
    )
    context: int = Field(
        default=2, ge=0, le=MOST_TURNS, description="Turns read before the utterance."
    )
    language: str | None = Field(
        default=None, description="The labels' language, if their words do not show it."
    )
    transfer_to: Several[str] = Field(
        default=(),
        description="Languages without labels, which a multilingual --student learns from --pool.",
    )
    transfer_model: str | None = Field(
        default=None,
        description="A larger multilingual model, to learn those first and teach the student.",
    )
    vocabulary: int | None = Field(
        default=None,
        ge=1000,
        description="With --transfer-to, keep only this many word pieces: those that --pool needs.",
    )
    epochs: int = Field(default=3, ge=1, le=1000, description="Passes over the labels, at most.")
    learning_rate: float = Field(
        default=4e-5, gt=0, le=1, description="AdamW's peak learning rate."
    )
    batch: int = Field(default=32, ge=1, description="Utterances in each step.")
    layers: int | None = Field(
        default=None, ge=1, description="Use only this many of the lower layers."
    )
    frozen: int = Field(
        default=0, ge=0, description="Lower layers that the labels leave unchanged."
    )
    class_weights: Literal["none", "root", "balanced"] = Field(
        default="root", description="Weight classes by their rarity, or by its square root."
    )
    patience: int = Field(
        default=0,
        ge=0,
        description="Stop after this many epochs without a better PCC on a fifth of the training "
        "transcripts, held out. 0 trains on them all.",
    )
    ngrams: int = Field(default=5, ge=1, le=10, description="The SVM's longest n-gram.")
    practice: int = Field(
        default=0,
        ge=0,
        description="First train on this many of --pool's caregiver utterances, half of them with "
        "errors made by rule. The LSTM learns to predict the pool's words instead.",
    )
    voters: int = Field(
        default=1, ge=1, le=25, description="Average this many differently seeded models."
    )
    student: str | None = Field(
        default=None, description="Distil into this smaller Hugging Face model, using --pool."
    )
    distil: int = Field(
        default=24_000, ge=1, description="Unlabelled utterances for the student, in each language."
    )
    student_epochs: int = Field(
        default=2, ge=1, le=1000, description="The student's passes over them."
    )
    student_rate: float = Field(
        default=2e-4, gt=0, le=1, description="The student's learning rate."
    )
    student_batch: int | None = Field(
        default=None, ge=1, description="Instead of --batch, for the student."
    )
    student_practice: int = Field(
        default=0, ge=0, description="As --practice, for the student, in each language."
    )
    decision: Decision = Field(
        default="expected", description="Round the expected label, or take the likeliest."
    )
    seed: int = Field(default=0, ge=0, description="Seed of every random choice.")

    @model_validator(mode="before")
    @classmethod
    def _defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return _LSTM | values if values.get("model") == "lstm" else values

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if self.student and self.model in ("majority", "svm"):
            raise ValueError(f"{self.model} gives no probabilities to distil. Leave out --student.")
        if self.transfer_to and not (self.student and self.student_practice):
            raise ValueError("--transfer-to needs --student and --student-practice.")
        if (self.vocabulary or self.transfer_model) and not self.transfer_to:
            raise ValueError("--vocabulary and --transfer-model need --transfer-to.")
        return self
