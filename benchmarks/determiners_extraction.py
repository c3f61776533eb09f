"""Precision and recall of determiner + noun extraction against a Universal Dependencies treebank.

    python benchmarks/determiners_extraction.py en_childes-ud-dev.conllu [TRANSCRIPTS...]

The treebank's name starts with its language: en, nl or de. The lexicon comes from the adults in the
transcripts or, with none, from the treebank's own words without their tags. As in the paper, pairs
are compared before plurals are left out.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from mosaic.corpus.lexicons import lexicon_for
from mosaic.corpus.reading import read_corpus
from mosaic.determiners.extraction import Extractor, participants
from mosaic.determiners.heads import MIN_LETTERS, HeadFinder
from mosaic.determiners.settings import Determiners
from mosaic.languages.lexicon import build_lexicon
from mosaic.speech import Speech

SETS = {
    "en": (("the",), ("a", "an")),
    "nl": (("de", "het"), ("een",)),
    "de": (
        ("der", "die", "das", "den", "dem", "des"),
        ("ein", "eine", "einen", "einem", "einer", "eines"),
    ),
}


def read_treebank(path, articles):
    """Each sentence's words and whether an adult said it, and the annotated pairs."""
    sentences, gold = [], Counter()
    for block in Path(path).read_text("utf-8").strip().split("\n\n"):
        text = re.search("^# text = (.*)", block, re.MULTILINE)[1].lower()
        if not (words := re.findall(r"\w[\w'-]*", text)):
            continue
        rows = [line.split("\t") for line in block.split("\n") if re.match(r"\d+\t", line)]
        fused = re.findall(r"^\d+-(\d+)\t", block, re.MULTILINE)  # the dem of im is not in the text
        for place, form, _, _, _, _, head, relation, *_ in rows:
            if form.lower() in articles and relation == "det" and place not in fused:
                _, noun, _, pos, *_ = rows[int(head) - 1]
                noun = noun.rpartition("+")[2]  # the text spells compounds as two words
                if pos == "NOUN" and len(noun) >= MIN_LETTERS:
                    gold[len(sentences), form.lower(), noun.lower()] += 1
        sentences.append((" ".join(words), "Target_Child" not in block))
    return sentences, gold


def accuracy(treebank, transcripts=(), preparation="complete-ln"):
    language = Path(treebank).name[:2]
    definite, indefinite = SETS[language]
    sentences, gold = read_treebank(treebank, definite + indefinite)
    speech = Speech.from_texts(text for text, _ in sentences)
    if transcripts:
        corpus = read_corpus(transcripts)
        settings = Determiners(preparation=preparation, definite=definite, indefinite=indefinite)
        lines = participants(corpus, settings)
        lexicon = lexicon_for(corpus, speech)
        finder = Extractor.of(lines, settings, lexicon.language, lexicon).finder
    else:
        adults = Speech.from_texts(text for text, adult in sentences if adult)
        last = preparation.endswith("ln")
        finder = HeadFinder(build_lexicon(language, adults), definite, indefinite, last, False)
        finder = finder.taught_by(adults)
    found = Counter(finder.pairs(speech).select("utterance", "determiner", "noun").rows())
    right = (found & gold).total()
    return right / found.total(), right / gold.total(), gold.total()


if __name__ == "__main__":
    for preparation in ("complete-ln", "complete-fn"):
        precision, recall, pairs = accuracy(sys.argv[1], sys.argv[2:], preparation)
        print(f"{preparation}: precision {precision:.3f}, recall {recall:.3f}, of {pairs:,} pairs")
