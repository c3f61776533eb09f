"""A sweep's arguments, from a TOML file."""

import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, StrictBool

from mosaic.errors import MosaicError
from mosaic.files.folders import at_home
from mosaic.files.text import read_text
from mosaic.settings import Settings, split_commas

_PATHS = ("input", "child", "lexicon", "lexicon_from", "codes", "classifier")


class _Plumbing(Settings):
    """The entries of an experiment file that no group of settings checks."""

    input: str | list[str] | None = None
    child: str | list[str] | None = None
    lexicon_from: str | list[str] | None = None
    lexicon: str | None = None
    codes: str | None = None
    classifier: str | None = None
    out: str | None = None
    learner: str | None = None
    cluster: str | None = None
    overwrite: StrictBool = False
    vary: dict[str, Any] = Field(default_factory=dict)


def _content(path: Path) -> dict[str, Any]:
    text = read_text(path)
    # In double quotes TOML would read the \n and \t of data\new\tom.zip as other characters.
    if found := re.search(r'(?m)^[^#\n]*"[^"#\n]*(?<!\\)\\(?![\\"])[^"\n]*"', text):
        line = text.count("\n", 0, found.start()) + 1
        raise MosaicError(
            f"{path}, line {line}: write the path with forward slashes, as in C:/data/Leo.zip."
        )
    try:
        content = {name.replace("-", "_"): value for name, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise MosaicError(
            f'{path} is not valid TOML: {error}. Words need straight quotes, as in "all".'
        ) from None
    try:
        axes = _Plumbing.take_from(dict(content)).vary
    except MosaicError as error:
        raise MosaicError(f"{path}: {error}") from None
    for name, values in axes.items():
        if name in _Plumbing.model_fields or not isinstance(values, list | str):
            raise MosaicError(
                f"{path}: '{name}' is no list of values to vary. Move it above [vary]."
            )
    return content


def read_experiment(path: Path) -> dict[str, Any]:
    """The arguments of `sweep`, from TOML. Its paths start from the file's own folder."""
    arguments = _content(path)

    def placed(text: str) -> Path:
        given = at_home(Path(text.replace("\\", "/")))
        return given if text.startswith("example:") else path.parent / given

    for name in (*_PATHS, "out"):
        if (given := arguments.get(name)) is not None:
            many = isinstance(given, list) or name == "lexicon_from"
            listed = given if isinstance(given, list) else [given]
            arguments[name] = [placed(each) for each in listed] if many else placed(given)

    def placed_if_file(text: Any) -> Any:
        return str(placed(text)) if re.search(r"\.(toml|csv)$|\.py:", str(text)) else text

    for name in {"language", "learner", "child_from"} & arguments.keys():
        arguments[name] = placed_if_file(arguments[name])
    if isinstance(measures := split_commas(arguments.get("measures")), list):
        arguments["measures"] = list(map(placed_if_file, measures))
    return arguments
