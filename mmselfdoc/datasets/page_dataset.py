"""Unlabelled pages."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.page import PageRef
from mmselfdoc.datasets.base import BasePageDataset
from mmselfdoc.formats.page_sources import index_pages
from mmselfdoc.formats.problem import plural
from mmselfdoc.pages import Corpus
from mmselfdoc.registry import DATASETS


@DATASETS.register_module()
class PageDataset(BasePageDataset):
    """Pages for pre-training.

    Args:
        pages: files, folders, globs or label files, under `data_root`. The default is all of it.
        images: where the pages of a label file are, if not beside it.
        page_list: in place of `pages`, a JSON list of [file, page counted from 0].
    """

    def __init__(
        self,
        pages: str | Sequence[str] = ".",
        images: str | None = None,
        page_list: str | None = None,
        **settings: Any,
    ) -> None:
        self.pages = [pages] if isinstance(pages, str) else list(pages)
        self.images = images
        self.page_list = page_list
        super().__init__(**settings)

    def full_init(self) -> None:
        if self._fully_initialized:
            return
        root = Path(self.data_root or "")
        if self.page_list:
            listed = json.loads((root / self.page_list).read_text())
            self.corpus = Corpus.index([PageRef(root / file, index) for file, index in listed])
        else:
            images = root / self.images if self.images else None
            self.corpus = index_pages([root / source for source in self.pages], images)
        if not len(self.corpus):
            raise UserError(f"No page can be read. {self.corpus.skipped[0]}")
        self._fully_initialized = True

    def __len__(self) -> int:
        return len(self.corpus)

    def get_data_info(self, idx: int) -> dict[str, Any]:
        ref = self.corpus[idx]
        return {"page_ref": ref, "img_path": str(ref.path)}

    @property
    def fingerprint(self) -> str:
        return self.corpus.fingerprint

    def describe(self) -> str:
        documents = plural(self.corpus.document_count, "document")
        return f"{plural(len(self), 'unlabelled page')} in {documents}"

    def affordable_pages(self, budget: int, seed: int) -> NDArray[np.int64]:
        return self.corpus.sample_indices(budget, seed)

    def skipped(self) -> list[PageError]:
        return [*self.corpus.skipped, *super().skipped()]
