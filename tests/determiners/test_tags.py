import pytest

from mosaic import determiner_productivity
from tests.corpus.samples import chat, write

GRA = "%gra:\t1|2|DET 2|0|ROOT 3|2|PUNCT"


def tokens(folder, tiers, language="eng", **options):
    body = "\n".join(f"*{who}:\t{each}" for each in tiers for who in ("MOT", "CHI"))
    path = write(folder / "a.cha", chat(body, language=language))
    table = determiner_productivity(path, "tokens", **options).filter(speaker="CHI")
    return [" ".join(row) for row in table.select("determiner", "noun").rows()]


@pytest.mark.parametrize("cleaning", ["paper", "standard"])
def test_the_letter_a_is_no_article(tmp_path, cleaning):
    assert tokens(tmp_path, ["a@l apple .", "the ball ."], cleaning=cleaning) == ["the ball"]


def test_a_ud_article_counts_by_its_form_and_not_its_lemma(tmp_path):
    tiers = [f"una casa .\n%mor:\tdet|uno-Fem-Ind-Art-Sing noun|casa-Fem .\n{GRA}"]
    sets = {"definite": "el,la", "indefinite": "un,una", "preparation": "singulars-clan"}
    assert tokens(tmp_path, tiers, "spa", **sets) == ["una casa"]


def test_a_ud_diminutive_is_no_plain_singular(tmp_path):
    tiers = [f"the {n} .\n%mor:\tdet|the-Def-Art noun|{n} .\n{GRA}" for n in ("doggie", "dog")]
    assert tokens(tmp_path, tiers, preparation="singulars-clan") == ["the dog"]
