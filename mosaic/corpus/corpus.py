"""Everything that was read, line by line, with what was left out and why."""

import logging
from dataclasses import dataclass, field, replace
from typing import Any, Self

import polars as pl

from mosaic.corpus import filters
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.speech import Speech

log = logging.getLogger(__name__)

_ABOUT = ("transcript", "file", "child", "age_months", "speaker", "kind", "tags", "row")


def reasons(excluded: pl.Series) -> str:
    """As in `12 unintelligible, 3 no words`."""
    counts = excluded.drop_nulls().sort().value_counts().rows()
    ranked = sorted(counts, key=lambda pair: (-pair[1], pair[0]))
    return ", ".join(f"{count:,} {reason}" for reason, count in ranked)


@dataclass(frozen=True, eq=False)
class Corpus:
    """`lines` has a row for each main tier, by child, age, file and position.

    docs/data.md lists its columns. `sources` has the path and hash of each input.
    """

    lines: pl.DataFrame
    sources: list[dict[str, Any]]
    aliases: dict[str, set[str]] = field(default_factory=dict)
    """What else each child answers to: its folders and speaker codes."""
    speakers_chosen: bool = False
    _said: set[str] = field(default_factory=set)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self.lines):,} lines; {filters.listed(self.children, 5)}>"

    @property
    def children(self) -> list[str]:
        return self.lines["child"].unique(maintain_order=True).to_list()

    @property
    def language(self) -> str | None:
        """The code that the headers give for most lines, such as `nld`."""
        commonest = self.lines["language"].drop_nulls().mode().sort()
        return str(commonest[0]) if len(commonest) else None

    @property
    def _where(self) -> str:
        return filters.listed((source["path"] for source in self.sources), 3)

    def _say(self, level: int, message: str) -> None:
        """Once, however often this corpus and its parts are asked."""
        if message not in self._said:
            self._said.add(message)
            log.log(level, message)

    def by_child(self) -> dict[str, Self]:
        parts = self.lines.partition_by("child", maintain_order=True)
        return {part["child"][0]: replace(self, lines=part) for part in parts}

    def _selected(self, selection: Selection | None, default_speaker: str | None) -> pl.DataFrame:
        selection = selection or Selection()
        lines = self.lines.with_row_index("row")
        if selection.target_child:
            lines = filters.of_children(lines, selection.target_child, self.aliases, self._where)
        default = default_speaker or ("all" if self.speakers_chosen else "caregivers")
        lines = filters.of_speakers(lines, selection.speaker or [default], self._where)
        if selection.min_age is not None or selection.max_age is not None:
            ageless = lines["age_months"].null_count()
            lines = filters.of_ages(lines, selection, self._where)
            if ageless:
                self._say(logging.WARNING, f"Left out {ageless:,} utterances that have no age.")
        for name in selection.leave_out:
            reason, test = filters.LEFT_OUT[name]
            if not lines.select(test.any()).item():
                self._say(logging.WARNING, f"No {name} are marked in {self._where}.")
            lines = lines.with_columns(
                excluded=pl.coalesce("excluded", pl.when(test).then(pl.lit(reason)))
            )
        kept = pl.col("excluded").is_null()
        return lines.with_columns(pl.when(kept).then(pl.col("text", "tags")))

    def select(
        self, selection: Selection | None = None, default_speaker: str | None = None
    ) -> Self:
        """The lines of the chosen speakers, children and ages.

        The default speakers are the caregivers, or those that an earlier `select` chose.
        What `leave_out` names stays as excluded lines, so that it is counted.
        """
        lines = self._selected(selection, default_speaker).drop("row")
        return replace(self, lines=lines, speakers_chosen=True)

    def kept(
        self, selection: Selection | None = None, default_speaker: str | None = None
    ) -> pl.DataFrame:
        """The chosen lines that have text, each with its `row` here. Logs what was left out."""
        lines = self._selected(selection, default_speaker)
        kept = lines.filter(pl.col("excluded").is_null())
        why = reasons(lines["excluded"])
        if kept.is_empty():
            raise MosaicError(
                f"Every chosen utterance in {self._where} was left out ({why}). "
                "Choose other speakers or transcripts, or leave out less."
            )
        children = kept["child"].unique(maintain_order=True)
        if len(children) > 1:
            self._say(
                logging.WARNING,
                f"Pooling {len(children):,} children: {filters.listed(children, 10)}.",
            )
        if kept["language"].drop_nulls().n_unique() > 1:
            languages = filters.listed(kept["language"].drop_nulls().unique().sort())
            self._say(logging.WARNING, f"Pooling transcripts in several languages: {languages}.")
        whose = filters.listed(filters.speakers_in(kept), 4)
        self._say(
            logging.INFO,
            (f"{children[0]}: " if len(children) == 1 else "")
            + f"{len(kept):,} utterances{' by ' + whose if whose else ''}; "
            + (f"{len(lines) - len(kept):,} left out ({why})." if why else "none left out."),
        )
        return kept

    def speech(
        self, selection: Selection | None = None, default_speaker: str | None = None
    ) -> Speech:
        """The chosen utterances in order, the caregivers' by default. See `select`."""
        kept = self.kept(selection, default_speaker)
        return Speech.from_texts(kept["text"], kept.select(_ABOUT))
