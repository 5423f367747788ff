"""When two class names mean the same class."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def class_key(name: str) -> str:
    """What is left of a name without letter case, Unicode form and stray white space."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def bare_name(name: str) -> str:
    """Also without what joins its words, so that "page-number" is "PageNumber"."""
    return re.sub(r"[ _-]", "", class_key(name))


def match_classes(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names that only `ours` has, and those that only `theirs` has."""
    shared = set(map(class_key, ours)) & set(map(class_key, theirs))
    return (
        [name for name in ours if class_key(name) not in shared],
        [name for name in theirs if class_key(name) not in shared],
    )


def sorted_classes(names: Iterable[str]) -> tuple[str, ...]:
    """One spelling of each class, in an order that no file's order or ids can change."""
    spellings = {class_key(name): " ".join(name.split()) for name in sorted(names, reverse=True)}
    return tuple(spellings[key] for key in sorted(spellings))


def class_positions(names: Iterable[str | None], classes: Sequence[str]) -> list[int]:
    """Where each name is in `classes`, or -1."""
    positions = {class_key(name): i for i, name in enumerate(classes)}
    return [-1 if name is None else positions.get(class_key(name), -1) for name in names]
