"""Generated pages with exact labels. None is drawn twice, and none is stored."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout
from mmselfdoc.datasets.base import BasePageDataset
from mmselfdoc.registry import DATASETS
from mmselfdoc.synthetic.generator import VARIED_CLASSES, generate_page

_COLUMNS = (1, 1, 1, 2, 2, 3)


@DATASETS.register_module()
class GeneratedDataset(BasePageDataset):
    """So many `pages`, drawn at `size`: (height, width)."""

    has_classes = True

    def __init__(
        self, pages: int = 200_000, size: Sequence[int] = (768, 608), **settings: Any
    ) -> None:
        self.pages = pages
        self.height, self.width = size
        super().__init__(**settings)

    def full_init(self) -> None:
        self._metainfo["classes"] = VARIED_CLASSES
        self._fully_initialized = True

    def __len__(self) -> int:
        return self.pages

    def get_data_info(self, idx: int) -> dict[str, Any]:
        size, columns = (self.height, self.width), _COLUMNS[idx // 2 % len(_COLUMNS)]
        page = generate_page(idx, size, columns, noise=bool(idx % 2), varied=True)
        layout = PageLayout(PageRef(Path("generated"), idx), self.width, self.height, page.regions)
        return {"img": page.image, "img_id": idx, "layout": layout, "classes": VARIED_CLASSES}

    @property
    def fingerprint(self) -> str:
        return f"generated_{self.pages}_{self.height}_{self.width}"

    def describe(self) -> str:
        return "generated pages"
