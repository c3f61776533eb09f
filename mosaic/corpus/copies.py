"""Speech that is in the input twice: in a copy, or in a file that was joined from others."""

import logging
from collections.abc import Sequence

import numpy as np
import polars as pl

from mosaic.arrays import Bools, Ints
from mosaic.corpus.speakers import Transcript

log = logging.getLogger(__name__)

_RUN = 10
"""Utterances in a row that two recordings do not share by chance."""
_FEWEST_DISTINCT = 5
"""Among those: a child can say `no` ten times on two days."""
_LONG_RUN = 100
"""Not even when one book is read on both days."""
_MOSTLY = 0.8


def _sources(codes: Ints, files: Ints, ranks: Ints) -> Ints:
    """For each line, the line that starts the same run in a file of lower rank, or -1."""
    found = np.full(len(codes), -1)
    if len(codes) < 2 * _RUN:
        return found
    windows = np.lib.stride_tricks.sliding_window_view(codes, _RUN)
    runs = windows @ np.cumprod(np.full(_RUN, 0x9E3779B97F4A7C15, np.uint64))
    shared = pl.Series(runs).is_duplicated().to_numpy() & (files[: 1 - _RUN] == files[_RUN - 1 :])
    starts = np.flatnonzero(shared)
    starts = starts[np.count_nonzero(np.diff(np.sort(windows[starts])), 1) >= _FEWEST_DISTINCT - 1]
    starts = starts[np.argsort(ranks[files[starts]], kind="stable")]
    _, first, which = np.unique(runs[starts], return_index=True, return_inverse=True)
    originals = starts[first][which]
    copied = files[originals] != files[starts]
    for step in range(_RUN):
        found[starts[copied] + step] = originals[copied]
    return found


def _extracts(lines: pl.DataFrame, files: Ints) -> Bools:
    """The files without speakers whose every utterance stands in a file with them."""
    bare = lines["speaker"].is_null()
    known = lines["letters"].is_in(lines["letters"].filter(~bare).implode()) & bare
    sizes = np.bincount(files)
    found: Bools = (np.bincount(files, known.to_numpy()) >= _MOSTLY * sizes)[files]
    return found


def without_copies(lines: pl.DataFrame, transcripts: Sequence[Transcript]) -> pl.DataFrame:
    """Smaller files are kept first, so that each child keeps its own beside a joined one."""
    # The blocks of a text are one file here, and the transcripts of joined CHAT are several.
    keys = [
        (each.place, number if each.form != "text" else -1)
        for number, each in enumerate(transcripts)
    ]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    if len(numbers) == 1:
        return lines
    transcript = lines["transcript"].to_numpy()
    files = np.array([numbers[key] for key in keys])[transcript]
    sizes = np.bincount(files, minlength=len(numbers))
    ranks = np.argsort(np.lexsort((np.array([len(str(place)) for place, _ in numbers]), sizes)))
    letters = lines["main"]
    if any(each.form != "chat" for each in transcripts):
        letters = letters.str.to_lowercase().str.replace_all(r"\[[^\]]*\]|&\S+|\PL", "")
    sources = _sources(letters.hash().to_numpy(), files, ranks)
    repeated = sources >= 0
    if 0 < lines["speaker"].null_count() < len(lines):
        extracts = _extracts(lines.select("speaker", letters=letters), files)
        repeated = extracts | (repeated & ~extracts[sources])
    stretch = pl.DataFrame({"file": files, "repeated": repeated}).to_struct().rle_id().to_numpy()
    copied = (np.bincount(files, repeated) >= _MOSTLY * sizes[: files.max() + 1])[files]
    copied |= repeated & (np.bincount(stretch)[stretch] >= _LONG_RUN)
    if copied.any():
        first = np.flatnonzero(copied & repeated)[0]
        original = transcripts[transcript[sources[first]]].file if sources[first] >= 0 else "others"
        log.warning(
            f"Left out {copied.sum():,} utterances in {len(np.unique(files[copied])):,} file(s), "
            f"to read them only once: {transcripts[transcript[first]].file} repeats "
            f"{original}. To choose which is read, --skip the other."
        )
    return lines.filter(~copied)
