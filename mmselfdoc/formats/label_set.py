"""Labelled pages, whatever format they came in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import fsdecode

import numpy as np

from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Polygon, Region
from mmselfdoc.formats.clip import clip_to_pages
from mmselfdoc.formats.columns import Array, Columns, owners, rounded, span, spanned_rows
from mmselfdoc.formats.documents import document_of
from mmselfdoc.formats.draft import Draft, StatedLabels
from mmselfdoc.formats.fingerprint import fingerprint
from mmselfdoc.formats.names import class_key, class_positions, sorted_classes
from mmselfdoc.formats.problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class LabelSet:
    """A sequence of `PageLayout`s, kept in arrays that forked workers share.

    `problems` are those met while reading; `check_labels` adds the rest.
    """

    columns: Columns
    classes: tuple[str, ...]
    problems: tuple[Problem, ...]
    # From a label in `columns` to its place in `classes`, or -1 where the class was dropped.
    _class_of: Array

    @classmethod
    def from_stated(cls, stated: StatedLabels) -> "LabelSet":
        columns, problems = clip_to_pages(stated.columns)
        labels = np.arange(len(stated.classes))
        return cls(columns, stated.classes, (*stated.problems, *problems), labels)

    @classmethod
    def of(
        cls,
        layouts: Iterable[PageLayout],
        classes: Sequence[str],
        documents: Sequence[str] | None = None,
    ) -> "LabelSet":
        """Pages and classes keep the order given. Scores are not kept."""
        draft = Draft()
        with draft.reading(""):
            for name in classes:
                draft.add_class(class_key(name), name)
            for i, page in enumerate(layouts):
                size, document = (page.width, page.height), documents[i] if documents else ""
                draft.add_page(i, str(page.ref.path), size, page.ref.index, document)
                for r in page.regions:
                    draft.add_region(i, class_key(r.label), r.box, r.polygons, r.crowd)
        return cls.from_stated(draft.finish()).with_classes(classes)

    def __len__(self) -> int:
        return len(self.columns.pages)

    def __iter__(self) -> Iterator[PageLayout]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, i: int) -> PageLayout:
        page = self.columns.pages[i]
        rows = self.columns.regions[span(page)]
        regions = [
            Region(self.classes[label], tuple(box), 1.0, self._polygons(row), bool(row["crowd"]))
            for row, label, box in zip(
                rows, self._class_of[rows["label"]], rounded(rows["box"]).tolist(), strict=True
            )
            if label >= 0
        ]
        width, height = page["size"].tolist()
        return PageLayout(self.ref(i), width, height, regions)

    def __repr__(self) -> str:
        return f"LabelSet({len(self)} pages, classes={self.classes})"

    def ref(self, i: int) -> PageRef:
        return self.columns.ref(i)

    def document(self, i: int) -> str:
        return fsdecode(self.columns.documents[i]) or document_of(self.ref(i))

    def counts(self) -> dict[str, int]:
        """Boxes per class, in the order of `classes`."""
        counts = np.bincount(self.region_classes()[1], minlength=len(self.classes))
        return dict(zip(self.classes, counts.tolist(), strict=True))

    def region_classes(self) -> tuple[Array, Array]:
        """For each region, its page and its place in `classes`."""
        pages, _, classes = self._regions()
        return pages, classes

    @cached_property
    def rectangular_classes(self) -> tuple[str, ...]:
        """Those of which no region is more than its box."""
        _, rows, classes = self._regions()
        shaped = np.unique(classes[self.columns.regions["count"][rows] > 0])
        return tuple(name for number, name in enumerate(self.classes) if number not in shaped)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the labels and their pages, but not with the folder that holds them."""
        return fingerprint(self.columns, self.classes, *self._regions())

    def subset(self, indices: Iterable[int]) -> "LabelSet":
        return replace(self, columns=self.columns.take_pages(np.fromiter(indices, np.int64)))

    def with_classes(self, names: Sequence[str]) -> "LabelSet":
        """Classes in the order and spelling of `names`. Regions of other classes are dropped."""
        return self._reclassed(self.classes, tuple(names))

    def renamed(self, mapping: Mapping[str, str]) -> "LabelSet":
        """Classes that get one name are merged; those that `mapping` lacks keep their name."""
        new_names = {class_key(old): new for old, new in mapping.items()}
        names = [new_names.get(class_key(name), name) for name in self.classes]
        return self._reclassed(names, sorted_classes(names))

    def _reclassed(self, names: Sequence[str], classes: tuple[str, ...]) -> "LabelSet":
        # The last entry is where -1 points, so that dropped classes stay dropped.
        moves = np.array([*class_positions(names, classes), -1])
        return replace(self, classes=classes, _class_of=moves[self._class_of])

    def _regions(self) -> tuple[Array, Array, Array]:
        """Page, row in `columns.regions` and class of each region that was not dropped."""
        rows = spanned_rows(self.columns.pages)
        classes = self._class_of[self.columns.regions["label"][rows]]
        kept = classes >= 0
        return owners(self.columns.pages)[kept], rows[kept], classes[kept]

    def _polygons(self, region: Array) -> tuple[Polygon, ...]:
        return tuple(
            rounded(self.columns.points[span(polygon)]).ravel().tolist()
            for polygon in self.columns.polygons[span(region)]
        )
