"""A numbered list of pages that loader workers share."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.page import PageRef
from mmselfdoc.pages.documents import file_document
from mmselfdoc.pages.file_index import index_files
from mmselfdoc.pages.sources import Sources, expand_sources


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Build one with `index` or `of`.

    Pages are held in arrays: reading a Python object writes its reference count, so each forked
    worker would end up with its own copy of a list.
    """

    _names: NDArray[np.uint8]  # all files' paths, end to end
    _name_starts: NDArray[np.int64]  # one a file, and the end
    _digests: NDArray[np.uint64] | None  # one a file, where the files were read
    _files: NDArray[np.int32]  # one a page
    _indices: NDArray[np.int32]  # one a page
    skipped: list[PageError] = field(default_factory=list)

    @classmethod
    def index(cls, sources: Sources) -> "Corpus":
        """Every page of `sources`. Unreadable files are left out, and listed in `skipped`."""
        items = expand_sources(sources)
        paths = list(dict.fromkeys(i.path if isinstance(i, PageRef) else i for i in items))
        entries = index_files(paths)
        numbers = {path: number for number, path in enumerate(paths)}
        files: list[int] = []
        indices: list[int] = []
        for item in items:
            number = numbers[item.path if isinstance(item, PageRef) else item]
            if count := entries[number].pages:
                pages = [item.index] if isinstance(item, PageRef) else range(count)
                files += [number] * len(pages)
                indices += pages
        return cls(
            *_pack(map(str, paths)),
            np.array([entry.digest for entry in entries], np.uint64),
            np.array(files, np.int32),
            np.array(indices, np.int32),
            [PageError(str(p), e.cause) for p, e in zip(paths, entries, strict=True) if e.cause],
        )

    @classmethod
    def of(cls, refs: Iterable[PageRef]) -> "Corpus":
        """Exactly these pages, in this order. No file is opened."""
        numbers: dict[str, int] = {}
        files, indices = [], []
        for ref in refs:
            files.append(numbers.setdefault(str(ref.path), len(numbers)))
            indices.append(ref.index)
        return cls(*_pack(numbers), None, np.array(files, np.int32), np.array(indices, np.int32))

    def __len__(self) -> int:
        return len(self._files)

    def __getitem__(self, page: int) -> PageRef:
        return PageRef(Path(self._name(self._files[page])), int(self._indices[page]))

    def __iter__(self) -> Iterator[PageRef]:
        return (self[page] for page in range(len(self)))

    @property
    def document_count(self) -> int:
        return len(np.unique(self._documents))

    def pages_by_document(self) -> list[NDArray[np.intp]]:
        order = np.argsort(self._documents, kind="stable")
        starts = np.flatnonzero(np.diff(self._documents[order], prepend=-1))
        return np.split(order, starts)[1:]

    def sample(self, n: int, seed: int) -> "Corpus":
        chosen = self.sample_indices(n, seed)
        return replace(self, _files=self._files[chosen], _indices=self._indices[chosen])

    def sample_indices(self, n: int, seed: int) -> NDArray[np.int64]:
        """At most `n` pages, in their order here, dealt from the documents in turn."""
        if n < 1:
            raise UserError(f"a sample needs at least one page, not {n}")
        if n >= len(self):
            return np.arange(len(self))
        shuffled = np.random.default_rng(seed).permutation(len(self))
        by_document = shuffled[np.argsort(self._documents[shuffled], kind="stable")]
        documents = self._documents[by_document]
        turn = np.arange(len(self)) - np.searchsorted(documents, documents)
        # The last, incomplete turn must favour neither early nor long documents.
        place = np.random.default_rng([seed, 1]).permutation(documents[-1] + 1)[documents]
        return np.sort(by_document[np.lexsort((place, turn))[:n]])

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the pages and their order, but not when their folder is moved or copied."""
        used, files = np.unique(self._files, return_inverse=True)
        if self._digests is None:
            content = b"".join(_name_and_size(self._name(file)) for file in used.tolist())
        else:
            content = self._digests[used].tobytes()
        pages = files.astype(np.int32).tobytes() + self._indices.tobytes()
        return hashlib.blake2b(content + pages, digest_size=16).hexdigest()

    @cached_property
    def _documents(self) -> NDArray[np.int32]:
        """Each page's document, as a number."""
        several = np.zeros(len(self._name_starts) - 1, bool)
        several[self._files[self._indices > 0]] = True
        numbers: dict[str, int] = {}
        names = (
            file_document(self._name(file), flag) for file, flag in enumerate(several.tolist())
        )
        of_file = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
        return of_file[self._files]

    def _name(self, file: int) -> str:
        start, end = self._name_starts[file], self._name_starts[file + 1]
        return os.fsdecode(self._names[start:end].tobytes())


def _pack(names: Iterable[str]) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    encoded = [os.fsencode(name) for name in names]
    return np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)])


def _name_and_size(path: str) -> bytes:
    try:
        size = os.stat(path).st_size  # noqa: PTH116 (pathlib doubles the time)
    except OSError:
        size = -1
    return os.fsencode(f"{path.rpartition(os.sep)[2]}/{size}/")
