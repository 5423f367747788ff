"""A page: where it is stored, and its pixels."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]  # H×W×3, RGB
Box = tuple[float, float, float, float]  # x1, y1, x2, y2 in the upright page's pixels


@dataclass(frozen=True, slots=True)
class PageRef:
    """A file, and for a file of several pages which one, counted from 0."""

    path: Path
    index: int = 0

    def __str__(self) -> str:
        return f"{self.path}, page {self.index + 1}" if self.index else str(self.path)

    @property
    def short_name(self) -> str:
        """For a caption: without the folder, and with the page's number for any page of a PDF."""
        is_numbered = self.index or self.path.suffix.lower() == ".pdf"
        return f"{self.path.name}, page {self.index + 1}" if is_numbered else self.path.name

    def resolved(self) -> "PageRef":
        """Equal for all the paths that lead to one file."""
        return PageRef(self.path.resolve(), self.index)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: Box


@dataclass
class Page:
    """An upright page. `dpi` is that of `image`, where the file states a physical size."""

    ref: PageRef
    image: Image
    dpi: float | None = None
    read_words: Callable[[], list[Word]] = field(default=list, repr=False, compare=False)

    @cached_property
    def words(self) -> list[Word]:
        """A PDF's text layer in the frame of `image`, read on first use. Empty for a picture."""
        return self.read_words()
