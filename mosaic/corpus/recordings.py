"""What is known of the child in each transcript, and whether several make one life."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePosixPath
from statistics import median

from mosaic.corpus.speakers import DAYS_PER_MONTH, Speaker, Transcript

BIRTH_MONTHS = 3
"""Dates of birth further apart than this are not one child's, however ages were rounded."""
_SAME_BIRTH_MONTHS = 0.2
_SLIPS = 0.25
"""Headers have typing errors, so only a larger share of misfits tells of another child."""
_AGE_IN_NAME = re.compile(
    r"(?<!\d)(?:(0\d|1[0-2])(0\d|1[01])([0-2]\d|3[01])|(\d);(\d\d?)(?:\.(\d\d?))?"
    r"|(\d)y_?(\d\d?)m(?:_?(\d\d?)d)?|()(\d\d?)[ _-]?(?:mo|mos|months)()(?![a-z]))(?!\d)"
)
_SHORT_AGE_IN_NAME = re.compile(r"(?<!\d)(\d\d?)[_-]?(0\d|1[01])[_-]?([0-2]\d|3[01])(?!\d)")
"""As likely a child's number or a date, unless the headers of the files beside it bear it out."""
_NUMBERED = {"child", "kid", "subject", "subj", "participant", "baby", "infant", "family", "id"}


@dataclass(eq=False)
class Recording:
    """One target child in one transcript."""

    transcript: Transcript
    child: Speaker
    age: float | None = None
    age_evidence: str | None = None

    def __post_init__(self) -> None:
        date, born = self.transcript.date, self.child.born
        if self.child.age_months is not None:
            self.age, self.age_evidence = self.child.age_months, "header"
        elif date and born and 0 <= date - born < 1200:
            self.age, self.age_evidence = date - born, "dates"

    @cached_property
    def folder(self) -> PurePosixPath:
        return self.transcript.place.parent

    @cached_property
    def stem(self) -> str:
        return self.transcript.place.stem

    @cached_property
    def label(self) -> str:
        """What a series of files shares: `adam` in adam01, and nothing in 020304a."""
        letters = re.split(r"\d", self.stem)[0].strip(" _-.")
        if len(self.stem) == 1:  # a, b, c
            return ""
        numbered = re.match(r"\D*\d+", self.stem) if letters.lower() in _NUMBERED else None
        return numbered[0] if numbered else letters

    @property
    def birth(self) -> float | None:
        date = self.transcript.date
        return date - self.age if date and self.age is not None else self.child.born


def age_in_name(name: str, pattern: re.Pattern[str] = _AGE_IN_NAME) -> float | None:
    """From TalkBank's `020304`, or from `2;3.4`, `2y3m` or `27mo`."""
    if not (match := pattern.search(name.lower())):
        return None
    years, months, days, *_ = (int(part or 0) for part in (*match.groups(), "") if part is not None)
    return years * 12 + months + days / DAYS_PER_MONTH


def read_ages_in_names(recordings: Sequence[Recording]) -> None:
    """For one folder's ageless files, unless the numbers in its names are dates or a count."""
    if all(each.age is not None for each in recordings):
        return
    for pattern in (_AGE_IN_NAME, _SHORT_AGE_IN_NAME):
        named = {each: age_in_name(each.stem, pattern) for each in recordings}
        ages = {each: age for each, age in named.items() if age is not None and age >= 1}
        checks = [abs(age - each.age) < 1.5 for each, age in ages.items() if each.age is not None]
        if checks:
            sound = sum(checks) > (1 - _SLIPS) * len(checks)
        else:
            numbered = [each for each in recordings if re.search(r"\d{6}", each.stem)]
            sound = pattern is _AGE_IN_NAME and all(each in ages for each in numbered)
        for each, age in ages.items() if sound else ():
            # A name that spells the date of the recording is no age.
            date = each.transcript.date
            if each.age is None and not (date and abs(date % 1200 + 1 - age) < 0.1):
                each.age, each.age_evidence = age, "file name"


def usual_birth(recordings: Sequence[Recording]) -> float | None:
    births = [birth for each in recordings if (birth := each.birth) is not None]
    return median(births) if births else None


def misfits(recordings: Sequence[Recording]) -> dict[Recording, str]:
    """Those whose child has another sex or date of birth than most."""
    sexes = Counter(each.child.sex for each in recordings if each.child.sex in ("male", "female"))
    born, found = usual_birth(recordings), {}
    for each in recordings:
        if each.child.sex in sexes and each.child.sex != sexes.most_common(1)[0][0]:
            found[each] = "sex"
        elif born and each.birth and abs(each.birth - born) > BIRTH_MONTHS:
            found[each] = "date of birth"
    return found


def contradiction(recordings: Sequence[Recording]) -> str | None:
    """Why these cannot all be one child, if the headers say so."""
    odd = misfits(recordings)
    described = sum(1 for each in recordings if each.child.sex or each.birth)
    if len(odd) > _SLIPS * described:
        return f"they differ in {' and '.join(sorted(set(odd.values())))}"
    return None


def share_a_birth(parts: Sequence[Sequence[Recording]]) -> bool:
    """Whether the dates show that several sets of transcripts are of one child, not of twins."""
    births = [usual_birth(part) for part in parts]
    known = [birth for birth in births if birth is not None]
    sexes = {Counter(each.child.sex for each in part).most_common(1)[0][0] for part in parts}
    ages = Counter(age for part in parts for age in {each.age for each in part})
    return (
        len(known) == len(births)
        and max(known) - min(known) < _SAME_BIRTH_MONTHS
        and len(sexes - {None}) <= 1
        and sum(count > 1 for count in ages.values()) < len(ages) / 2
    )


def disorder(recordings: Sequence[Recording]) -> str | None:
    """Why numbered files may be a group of children rather than one child's sessions."""
    files = [
        each
        for each in {each.transcript.place: each for each in recordings}.values()
        if each.age is not None and each.age_evidence != "file name"
    ]
    ages = [each.age or 0 for each in files]
    named = [age_in_name(each.stem, _SHORT_AGE_IN_NAME) or age_in_name(each.stem) for each in files]
    if all(name and abs(name - age) < 1.5 for name, age in zip(named, ages, strict=True)):
        return None
    born = usual_birth(files)
    agreeing = sum(abs((each.birth or 0) - (born or -1)) < _SAME_BIRTH_MONTHS for each in files)
    if agreeing > (1 - _SLIPS) * len(files) and max(ages) - min(ages) > 1:
        return None
    steps = [(b.age or 0) - (a.age or 0) for a, b in pairwise(files) if a.folder == b.folder]
    if sum(step < 0 for step in steps) > max(1, len(steps) / 5):
        return "their ages do not rise from file to file"
    if len(files) > 3 and max(ages) - min(ages) < 0.1:
        return "they all have one age"
    stems = Counter(each.stem for each in files)
    if sum(count > 1 for count in stems.values()) > 1:
        return "the same file names stand in several folders"
    return None
