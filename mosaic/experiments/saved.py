"""The folder that `mosaic train` writes. Opening one runs no code. See docs/results.md."""

import logging
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, Field

from mosaic import progress
from mosaic.errors import MosaicError
from mosaic.experiments.design import Design
from mosaic.experiments.settings import Training
from mosaic.experiments.simulation import Key, Simulation, as_mosaic
from mosaic.files.folders import RECORD, changed_files, read_record, whole_folder, write_record
from mosaic.files.tables import write_parquet
from mosaic.languages.language import shipped_languages
from mosaic.languages.lexicon import Lexicon, read_lexicon
from mosaic.learner.development import Development
from mosaic.learner.model import Mosaic
from mosaic.learner.settings import ModelSettings
from mosaic.learner.storage import read_net, write_net
from mosaic.speech import Speech

log = logging.getLogger(__name__)

FORMAT = 1
_ABOUT = ("transcript", "file", "child", "age_months", "speaker", "kind")


class _Source(BaseModel, extra="allow"):
    path: str
    sha256: str


class _Origin(BaseModel, extra="allow"):
    """What reports take from a record on trust."""

    sources: list[_Source] = Field(min_length=1)
    language: str | None
    selection: dict[str, Any]
    coding: dict[str, Any]


def _net_file(number: int) -> str:
    return f"net-{number}.npz"


def save(simulation: Simulation, folder: Path, overwrite: bool) -> None:
    from mosaic.experiments.reports import write_training

    learners = [as_mosaic(learner) for learner in simulation.learners]
    with whole_folder(folder, overwrite) as draft:
        write_training(simulation, draft)
        with progress.step("Saving"):
            for number, learner in enumerate(learners, 1):
                write_net(learner.net, draft / _net_file(number))
            heard = pl.concat(
                speech.about.select(_ABOUT).with_columns(speech.texts(), input=pl.lit(name))
                for name, speech in simulation.inputs.items()
            )
            write_parquet(heard, draft / "input.parquet")
            if lexicon := simulation.lexicon:
                lexicon.write(draft / "lexicon.csv")
                if shipped_languages().get(lexicon.language.code) is not lexicon.language:
                    (draft / "language.toml").write_text(lexicon.language.text, encoding="utf-8")
        content = {
            **simulation.design.dump(),
            "origin": simulation.origin,
            "lexicon": lexicon.language.code if lexicon else None,
            "learners": list(simulation.cohort),
        }
        write_record(draft, "train", FORMAT, content)


def load(folder: str | Path) -> Simulation:
    """Open a folder that `mosaic train` or `Simulation.save` wrote."""
    folder = Path(folder)
    record = read_record(folder, "train", FORMAT)
    try:
        _check(folder, record)
        return _opened(folder, record)
    except (KeyError, TypeError, AttributeError, ValueError, pl.exceptions.PolarsError) as error:
        if isinstance(error, MosaicError) and str(folder) in str(error):
            raise
        cause = str(error).partition("\n")[0]
        raise MosaicError(
            f"{folder / RECORD} is damaged ({cause}). Restore it, or train again."
        ) from None


def _check(folder: Path, record: dict[str, Any]) -> None:
    """The files that are text may have been corrected on purpose."""
    nets = map(_net_file, range(1, len(record["learners"]) + 1))
    editable = [name for name in ("lexicon.csv", "language.toml") if name in record["sha256"]]
    for file in changed_files(folder, record, ["input.parquet", *nets, *editable]):
        if file.name not in editable or not file.is_file():
            raise MosaicError(f"{file} is missing or damaged. Restore it, or train again.")
        log.warning(f"{file} has changed since training, and is used as it is now.")


def _opened(folder: Path, record: dict[str, Any]) -> Simulation:
    design = Design(Training(**record["training"]), ModelSettings(**record["settings"]))
    lexicon: Lexicon | None = None
    if record["lexicon"]:
        own = folder / "language.toml"
        lexicon = read_lexicon(folder / "lexicon.csv", own if own.exists() else record["lexicon"])
    with (folder / "input.parquet").open("rb") as file:
        parts = pl.read_parquet(file).partition_by("input", maintain_order=True)
    inputs = {
        part["input"][0]: Speech.from_texts(part["text"], part.select(_ABOUT)) for part in parts
    }
    cohort: dict[Key, Development] = {
        (child, replicate): Mosaic(
            read_net(folder / _net_file(number)),
            design.settings,
            lexicon,
            design.training.seed,
            replicate,
        )
        for number, (child, replicate) in enumerate(record["learners"], 1)
    }
    if not cohort or {child for child, _ in cohort} != set(inputs):
        raise ValueError("its learners do not match the input")
    origin = _Origin(**record["origin"]).model_dump(exclude_unset=True)
    return Simulation(design, inputs, cohort, lexicon, {**origin, "folder": str(folder)})


def simulation_of(given: Simulation | str | Path) -> Simulation:
    return given if isinstance(given, Simulation) else load(given)
