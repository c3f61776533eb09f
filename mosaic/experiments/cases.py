"""The children in a folder of corpora, each with the speech that they heard."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from mosaic import progress
from mosaic.corpus.corpus import Corpus
from mosaic.corpus.reading import Paths, read_corpus
from mosaic.corpus.selection import Selection
from mosaic.errors import MosaicError
from mosaic.experiments.targets import Brief, Target, prepare
from mosaic.experiments.training import lexicon_of
from mosaic.languages.lexicon import Lexicon
from mosaic.languages.settings import Coding
from mosaic.learner.settings import ModelSettings
from mosaic.speech import Speech

log = logging.getLogger(__name__)

FEWEST_HEARD = 2000
FEWEST_SAID = 500
_BYTES_IN_A_LINE = 10
"""At the least. A smaller text file is taken for a note."""
_ADULTS, _CHILD = "-adults", "-child"


@dataclass(eq=False)
class Case:
    """`heard` holds the caregivers' lines and `said` the child's; in CHAT they are one corpus."""

    name: str
    heard: Corpus
    said: Corpus | None
    lexicon: Lexicon

    def __post_init__(self) -> None:
        self._targets: dict[object, Target] = {}

    @property
    def language(self) -> str:
        return self.lexicon.language.code

    @cached_property
    def input(self) -> Speech:
        return self.heard.speech()

    def target(self, settings: ModelSettings) -> Target:
        """The child's default stages, scored for finiteness."""
        assert self.said
        key = settings.questions_apart and settings.utterance_type
        if key not in self._targets:
            brief = Brief.take_from({})
            self._targets[key] = prepare(
                self.said, brief, ["finiteness"], settings, self.lexicon, 0
            )
        return self._targets[key]


def pooled(cases: Sequence[Case]) -> Speech:
    """Several children's input, end to end."""
    inputs = [case.input for case in cases]
    return Speech.from_texts(
        pl.concat(speech.texts() for speech in inputs),
        pl.concat(speech.about.select("kind") for speech in inputs),
    )


def sources_of(cases: Sequence[Case]) -> list[dict[str, Any]]:
    corpora = (corpus for case in cases for corpus in (case.heard, case.said) if corpus)
    return list({source["path"]: source for each in corpora for source in each.sources}.values())


def _collections(path: Path) -> Iterator[Path]:
    """Each zip, folder of CHAT files and large text file is read apart: languages may differ."""
    if not path.is_dir():
        yield path
        return
    inside = [each for each in sorted(path.iterdir()) if not each.name.startswith((".", "__"))]
    chat = any(each.suffix.lower() == ".cha" for each in inside)
    if chat:
        yield path
    for each in inside:
        suffix = each.suffix.lower()
        if each.is_dir() or suffix == ".zip":
            yield from () if chat else _collections(each)
        elif suffix == ".txt" and not each.stem.endswith(_CHILD):
            yield from [each] if each.stat().st_size > _BYTES_IN_A_LINE * FEWEST_HEARD else ()


def _pairs(path: Path) -> Iterator[tuple[str, Corpus, Corpus | None]]:
    corpus = read_corpus(path)
    if corpus.lines["group"].count():
        yield from ((name, own, own) for name, own in corpus.by_child().items())
        return
    name = path.stem.removesuffix(_ADULTS)
    own = path.with_stem(name + _CHILD)
    yield name[:1].upper() + name[1:], corpus, read_corpus(own) if own.is_file() else None


def _size(corpus: Corpus | None, other_groups: Sequence[str]) -> int:
    if corpus is None:
        return 0
    lines = corpus.lines.drop_nulls("text")
    return int((~lines["group"].is_in(other_groups).fill_null(False)).sum())


def find_cases(paths: Paths, names: Sequence[str] = (), need_child: bool = True) -> list[Case]:
    """From zips, folders of CHAT, and pairs of text files, NAME-adults.txt with NAME-child.txt."""
    given = [Path(each) for each in ([paths] if isinstance(paths, str | Path) else paths)]
    cases: list[Case] = []
    small, uncoded = [], []
    wanted = {name.lower() for name in names}
    for path in progress.track([c for each in given for c in _collections(each)], "Reading"):
        for name, heard, said in _pairs(path):
            if wanted and name.lower() not in wanted:
                continue
            speaks = _size(said, ["caregiver", "other"]) >= FEWEST_SAID
            if _size(heard, ["child", "other"]) < FEWEST_HEARD or (need_child and not speaks):
                small.append(name)
            elif lexicon := lexicon_of(heard, Selection(), Coding()):
                taken = any(case.name == name for case in cases)
                name = f"{name} ({path.stem})" if taken else name
                cases.append(Case(name, heard, said if speaks else None, lexicon))
            else:
                uncoded.append(name)
    limits = f"{FEWEST_HEARD:,} caregiver utterances and {FEWEST_SAID:,} of their own"
    if small:
        log.info(f"Children left out for having fewer than {limits}: {len(small):,}.")
    if uncoded:
        log.warning(f"Left out, as mosaic cannot code their language: {', '.join(uncoded)}.")
    missing = sorted(wanted - {case.name.lower() for case in cases})
    if missing or not cases:
        called = f" called {missing[0]}" if missing else ""
        raise MosaicError(
            f"{', '.join(map(str, given))} has no child{called} "
            f"with {limits}. Give CHAT zips or folders, or NAME-adults.txt beside NAME-child.txt."
        )
    return cases
