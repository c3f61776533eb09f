from mosaic.languages.lexicon import build_lexicon
from mosaic.measures.finiteness import Finiteness
from mosaic.speech import Speech


def coded(language, texts, adults=()):
    """Speech, and a lexicon that covers it."""
    speech = Speech.from_texts(texts)
    lexicon = build_lexicon(language, Speech.from_texts(adults) if adults else None)
    return speech, lexicon.covering(speech)


def classes(language, texts, adults=()):
    speech, lexicon = coded(language, texts, adults)
    return Finiteness(lexicon).labels(speech).to_list()


def chat(path, *tiers, language="nld", name="Abel", age="2;00.00"):
    """Write a transcript of a child and a mother."""
    path.parent.mkdir(parents=True, exist_ok=True)
    headers = [
        "@UTF8",
        "@Begin",
        f"@Languages:\t{language}",
        f"@Participants:\tCHI {name} Target_Child, MOT Mother",
        f"@ID:\t{language}|Test|CHI|{age}||||Target_Child|||",
        f"@ID:\t{language}|Test|MOT|||||Mother|||",
    ]
    lines = [tier.replace(": ", ":\t", 1) for tier in tiers]
    path.write_text("\n".join([*headers, *lines, "@End\n"]), encoding="utf-8")
    return path
