import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from mmselfdoc.core.region import Region
from mmselfdoc.formats import LabelSet, match_classes, read_labels, shapes
from tests.formats.samples import CLASSES, L_SHAPE
from tests.formats.writers import write_coco_labels


@pytest.fixture
def labels(layouts):
    return LabelSet.of(layouts, CLASSES)


def test_gives_back_what_it_was_made_of(labels, layouts):
    assert list(labels) == list(pickle.loads(pickle.dumps(labels))) == layouts
    assert labels.counts() == {"Title": 1, "Text": 2, "Table": 1}
    assert labels.classes == tuple(CLASSES)
    assert not any(column.dtype.hasobject for column in vars(labels.columns).values())


def test_empty_set():
    labels = LabelSet.of([], ["Text"])
    assert (len(labels), labels.counts(), labels.rectangular_classes) == (0, {"Text": 0}, ("Text",))


def test_subset(labels, layouts):
    assert list(labels.subset(np.array([2, 0]))) == [layouts[2], layouts[0]]
    assert labels.subset([2]).counts() == {"Title": 0, "Text": 1, "Table": 1}
    assert labels.rectangular_classes != labels.classes
    assert labels.subset([1, 2]).rectangular_classes == labels.classes


def test_with_classes_matches_by_name(labels):
    other = labels.with_classes(["figure", "TABLE", "title"])
    assert other.counts() == {"figure": 0, "TABLE": 1, "title": 1}
    assert [region.label for region in other[0].regions] == ["title"]
    assert other.rectangular_classes == other.classes
    assert other.with_classes(["Text", "Title"]).counts() == {"Text": 0, "Title": 1}


def test_renamed_merges(labels):
    assert labels.renamed({"title": "Text"}).counts() == {"Table": 1, "Text": 3}


def test_match_classes():
    ours, theirs = ["Text", "Übung", "Title"], ["U\u0308BUNG", "text ", "Table"]
    assert match_classes(ours, theirs) == (["Title"], ["Table"])


def test_only_a_polygon_that_is_its_box_is_left_out(layouts, monkeypatch):
    monkeypatch.setattr(shapes, "_CHUNK", 2)
    box, whole = (20, 60, 180, 140), [20, 60, 20, 140, 180, 140, 180, 60]
    smaller, bow_tie = [20, 60, 90, 60, 90, 99, 20, 99], [20, 60, 180, 140, 180, 99, 20, 140]
    kept = [(L_SHAPE,), (smaller,), (bow_tie,), (smaller, whole)]
    regions = [Region("Text", box, polygons=polygons) for polygons in [(whole,), *kept]]
    [page] = LabelSet.of([replace(layouts[0], regions=regions)], ["Text"])
    assert [region.polygons for region in page.regions] == [(), *kept]


def test_fingerprint_follows_labels_and_pages_but_not_their_folder(layouts, tmp_path):
    labels = read_labels(write_coco_labels(layouts, CLASSES, tmp_path / "here"))
    shutil.copytree(tmp_path / "here", tmp_path / "there", copy_function=shutil.copy)
    assert read_labels(tmp_path / "there").fingerprint == labels.fingerprint

    seen = {labels.fingerprint, labels.subset([0]).fingerprint}
    seen.add(labels.with_classes(CLASSES).fingerprint)
    Image.new("L", (200, 300), 0).save(tmp_path / "there" / "images" / "a_2.png")
    seen.add(read_labels(tmp_path / "there").fingerprint)
    layouts[0].regions[1] = replace(layouts[0].regions[1], polygons=([21.0, *L_SHAPE[1:]],))
    seen.add(read_labels(write_coco_labels(layouts, CLASSES, tmp_path / "here")).fingerprint)
    layouts[0].regions[0] = Region("Title", (20.0, 10.5, 180.25, 41.0))
    seen.add(read_labels(write_coco_labels(layouts, CLASSES, tmp_path / "here")).fingerprint)
    assert len(seen) == 6
