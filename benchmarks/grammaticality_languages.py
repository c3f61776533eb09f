"""The gates that a language must pass before a classifier without labels in it is shipped.

    python -m benchmarks.grammaticality_languages pool DATA FOLDER
    python -m benchmarks.grammaticality_languages gates DATA MODEL [--part validation]

`pool` writes the transcripts that a model may learn from. A third of each child's are kept for
the test and a sixth for validation, as are two thirds and a third of the minimal pairs. Those are
model-labelled, and were written apart from the rules that make errors for training.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from mosaic.corpus.line_languages import code_of
from mosaic.corpus.reading import read_corpus
from mosaic.grammaticality.classifier import Classifier
from mosaic.grammaticality.scheme import MIN_WORDS, decide
from mosaic.grammaticality.turns import bare_words, word_count

SOURCES = {
    "french/*.zip": None,
    "spanish/*.zip": None,
    "italian/*.zip": None,
    "german/leo-child.txt": "child",
    "german/leo-adults.txt": "caregiver",
    "dutch/laura29.cha": None,
    "dutch/groningen/Abel-adults.txt": "caregiver",
    "dutch/groningen/Josse-adults.txt": "caregiver",
    "dutch/groningen/[DIMPT]*.txt": "child",
    "dutch/van-kampen-mixed.txt": "child",
}
"""Plain text does not say who speaks. Only caregivers' speech is taught as grammatical, so "child"
also stands for mixed speech, and for the five Groningen files that have lost most uses of een.
"""
PARTS = ["test", "validation", "pool", "test", "pool", "pool"]
SAMPLE = 1500
"""Utterances labelled of each child, and of their caregivers."""
LENGTH = word_count(pl.col("text")).alias("length")


def speech(data: Path) -> pl.DataFrame:
    found = []
    for pattern, group in SOURCES.items():
        for path in sorted(data.glob(pattern)):
            lines = read_corpus(path).lines.drop_nulls("text").filter(~pl.col("switched"))
            number, parts = pl.col("transcript").rle_id(), dict(enumerate(PARTS))
            if group and lines["language"][0] == "nld":  # no child is there to be tested
                parts = {at: "pool" if part == "test" else part for at, part in parts.items()}
            found.append(
                lines.select(
                    "language",
                    "main",
                    "text",
                    child=pl.lit(path.stem.removesuffix("-child").removesuffix("-adults")),
                    group=pl.coalesce("group", pl.lit(group, pl.String)),
                    number=number,
                    part=(number % len(PARTS)).replace_strict(parts),
                )
            )
    return pl.concat(found).filter(pl.col("group").is_in(["child", "caregiver"]))


def write_pool(lines: pl.DataFrame, folder: Path) -> None:
    folder.mkdir()
    for (child, language), said in lines.filter(part="pool").group_by("child", "language"):
        code = pl.col("group").replace_strict({"child": "*CHI:\t", "caregiver": "*MOT:\t"})
        headers = [
            "@Begin",
            f"@Languages:\t{language}",
            "@Participants:\tCHI Target_Child, MOT Mother",
            f"@ID:\t{language}|{child}|CHI|||||Target_Child|||",
            f"@ID:\t{language}|{child}|MOT|||||Mother|||",
        ]
        tiers = said.select(code + pl.col("text") + " .").to_series()
        (folder / f"{child}-{language}.cha").write_text("\n".join([*headers, *tiers, "@End"]))


def scored(lines: pl.DataFrame, classifier: Classifier) -> pl.DataFrame:
    output = classifier(bare_words(lines))
    return lines.with_columns(
        score=output[:, 2] - output[:, 0], grammatical=decide(output, classifier.decision) == 1
    )


def minimal_pairs(classifier: Classifier, part: str) -> pl.DataFrame:
    pairs = pl.read_csv(Path(__file__).with_name("minimal_pairs.csv"))
    pairs = pairs.filter((pl.int_range(pl.len()) % 3 == 0) == (part == "validation"))
    right, wrong = (
        scored(pairs.select(text=side), classifier)["score"]
        for side in ("grammatical", "ungrammatical")
    )
    return pairs.with_columns(pairs["language"].map_elements(code_of), ordered=right > wrong)


def omissions(lines: pl.DataFrame, classifier: Classifier) -> pl.DataFrame:
    """The AUC of French utterances with a word marked as omitted, against caregivers' as long."""
    french = lines.filter(language="fra")
    marked = pl.col("main").str.contains(r"(^|[\s<‹])0\pL")
    wrong = scored(french.filter(marked, group="child"), classifier)
    right = scored(french.filter(~marked, group="caregiver").sample(4 * SAMPLE, seed=0), classifier)
    pairs = wrong.with_row_index().join(right, on="length")
    each = pairs.group_by("index").agg(
        ((pl.col("score_right") - pl.col("score")).sign() + 1).mean()
    )
    return each.select(utterances=pl.len(), auc=pl.col("score_right").mean() / 2)


def development(lines: pl.DataFrame, classifier: Classifier) -> pl.DataFrame:
    """Transcripts are numbered in order of age."""
    rows, rng = [], np.random.default_rng(0)
    for (child, language), said in lines.group_by("child", "language", maintain_order=True):
        own, adults = (said.filter(group=group) for group in ("child", "caregiver"))
        if len(own) and len(adults):
            own, adults = (
                scored(each[rng.permutation(len(each))[:SAMPLE]], classifier)
                for each in (own, adults)
            )
            p = None
            if own["number"].n_unique() > 1:
                p = spearmanr(own["number"], own["grammatical"], alternative="greater").pvalue
            late = own["number"] > own["number"].median()
            shares = (each["grammatical"].mean() for each in (own.filter(~late), own.filter(late)))
            rows.append((child, language, *shares, p, adults["grammatical"].mean()))
    return pl.DataFrame(
        rows, ["child", "language", "early", "late", "p", "caregivers"], orient="row"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["pool", "gates"])
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["test", "validation"], default="test")
    options = parser.parse_args()
    lines = speech(options.data)
    if options.job == "pool":
        write_pool(lines, options.folder)
        return
    classifier = Classifier(options.folder)
    lines = lines.with_columns(LENGTH).filter(pl.col("length") >= MIN_WORDS, part=options.part)
    pairs = minimal_pairs(classifier, options.part)
    print(pairs.group_by("language", maintain_order=True).agg(pl.len(), pl.col("ordered").mean()))
    print(omissions(lines, classifier), development(lines, classifier), sep="\n")


if __name__ == "__main__":
    main()
