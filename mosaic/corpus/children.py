"""Each transcript's target child, under a name that no other child has."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import polars as pl

from mosaic.corpus.identity import Identity, grouped, identify
from mosaic.corpus.naming import identify_as_told
from mosaic.corpus.recordings import Recording, misfits, read_ages_in_names
from mosaic.corpus.speakers import Speaker, Transcript, fold

_SCHEMA = {
    "transcript": pl.Int32,
    "speaker": pl.String,
    "file": pl.String,
    "corpus": pl.String,
    "child": pl.String,
    "age_months": pl.Float64,
    "role": pl.String,
    "group": pl.String,
}


@dataclass(frozen=True)
class Child:
    """What a child's identity and ages rest on. `doubt` says why it may be several children."""

    evidence: str
    doubt: str | None = None
    aliases: set[str] = field(default_factory=set)
    """What else it answers to: its folders and speaker codes."""
    age_evidence: dict[str, str | None] = field(default_factory=dict)
    """For each file."""
    misfits: dict[str, str] = field(default_factory=dict)
    """The files that give it another sex or date of birth."""


def _targets(transcripts: Sequence[Transcript]) -> list[list[Speaker]]:
    """Where no role says which child is studied, the folder's name and other files do."""
    votes: Counter[tuple[PurePosixPath, str | None, bool]] = Counter(
        (each.place.parent, one.code, one.role == "Target_Child")
        for each in transcripts
        for one in each.targets()
    )

    def choose(each: Transcript) -> list[Speaker]:
        found = each.targets()
        if not found or found[0].role == "Target_Child":
            return found
        standing = {
            one: (
                votes[each.place.parent, one.code, True],
                fold(one.name or "") == fold(each.place.parent.name),
                votes[each.place.parent, one.code, False],
            )
            for one in each.speakers.values()
            if one in found or votes[each.place.parent, one.code, True]
        }
        return [one for one, rank in standing.items() if rank == max(standing.values())]

    return [choose(each) for each in transcripts]


def _distinct_names(found: Sequence[Identity]) -> list[str]:
    uses = Counter(name for child in found for name in set(map(fold, child.names)))
    return [
        next(
            (name for name in child.names if uses[fold(name)] == 1), f"{child.names[0]} ({number})"
        )
        for number, child in enumerate(found, 1)
    ]


def _misfit_files(recordings: Sequence[Recording]) -> dict[str, str]:
    """Where a file's age lies between its neighbours', an odd birth is only a mistyped date."""
    odd, ages = misfits(recordings), [each.age or 0 for each in recordings]
    found = {}
    for number, each in enumerate(recordings):
        around = ages[max(number - 1, 0) : number + 2]
        if each in odd and (odd[each] == "sex" or around != sorted(around)):
            found[each.transcript.file] = odd[each]
    return found


def describe_speakers(
    transcripts: Sequence[Transcript], child_from: str | None
) -> tuple[pl.DataFrame, dict[str, Child]]:
    """A row for each speaker of each transcript, and the children by name.

    A target child's lines are its own. Everyone else's go with the first target child.
    """
    targets = _targets(transcripts)
    studied = [
        [Recording(each, one) for one in ([each.child] if each.child else found or [Speaker(None)])]
        for each, found in zip(transcripts, targets, strict=True)
    ]
    recordings = [each for found in studied for each in found]
    for folder in grouped(recordings, lambda each: each.folder).values():
        read_ages_in_names(folder)
    identities = identify_as_told(recordings, child_from) if child_from else identify(recordings)
    names: dict[Recording, str] = {}
    children = {}
    for name, child in zip(_distinct_names(identities), identities, strict=True):
        names |= dict.fromkeys(child.recordings, name)
        children[name] = Child(
            child.evidence,
            child.doubt,
            {
                alias
                for each in child.recordings
                for alias in (each.folder.name, each.child.code or "")
            },
            {each.transcript.file: each.age_evidence for each in child.recordings},
            _misfit_files(child.recordings),
        )
    rows = []
    for number, each in enumerate(transcripts):
        for code, speaker in each.speakers.items():
            own = next((one for one in studied[number] if one.child == speaker), studied[number][0])
            group = speaker.group(speaker in targets[number])
            rows.append(
                (number, code, each.file, each.corpus, names[own], own.age, speaker.role, group)
            )
    return pl.DataFrame(rows, schema=_SCHEMA, orient="row"), children
