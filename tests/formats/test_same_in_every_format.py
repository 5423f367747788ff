import shutil

import pytest

from mmselfdoc.core.errors import UserError
from mmselfdoc.formats import is_label_source, read_labels, split_by_document
from tests.formats.samples import CLASSES, boxes_only, content, errors, warnings
from tests.formats.writers import WRITERS, save, write_doclaynet_parquet

every_format = pytest.mark.parametrize("name", WRITERS)


@every_format
def test_same_pages_classes_and_regions(name, layouts, tmp_path):
    labels = read_labels(WRITERS[name](layouts[::-1], CLASSES, tmp_path))
    assert content(labels) == content(boxes_only(layouts) if name == "voc" else layouts)
    assert labels.classes == ("Table", "Text", "Title")
    assert (labels.rectangular_classes == labels.classes) == (name == "voc")
    assert errors(labels) == warnings(labels) == []
    assert split_by_document(labels).val.ref(0).path.name == "bé c_1.JPG"


@every_format
def test_folder_with_system_files_and_unlabelled_pages(name, layouts, tmp_path):
    WRITERS[name](boxes_only(layouts), CLASSES, tmp_path)
    for folder in [tmp_path, *(path for path in tmp_path.rglob("*") if path.is_dir())]:
        for junk in ("Thumbs.db", ".DS_Store", "._a_1.xml", "._a_1.txt", "._a.json", "other.png"):
            save(folder / junk, "\0junk")
        save(folder / "README.txt", "Scanned in May")
    labels = read_labels(tmp_path)
    assert content(labels) == content(boxes_only(layouts))
    assert errors(labels) == warnings(labels) == []


@every_format
def test_byte_order_mark_and_windows_line_ends(name, layouts, tmp_path):
    WRITERS[name](boxes_only(layouts), CLASSES, tmp_path)
    for file in tmp_path.rglob("*.*"):
        if file.suffix in (".json", ".xml", ".txt", ".yaml"):
            file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert content(read_labels(tmp_path)) == content(boxes_only(layouts))


@every_format
def test_pages_elsewhere_are_missing_until_their_folder_is_given(name, layouts, tmp_path):
    path = WRITERS[name](boxes_only(layouts), CLASSES, tmp_path / "set")
    (tmp_path / "far" / "away").mkdir(parents=True)
    for page in layouts:
        shutil.move(next((tmp_path / "set").rglob(page.ref.path.name)), tmp_path / "far" / "away")
    assert ["is missing" in error for error in errors(read_labels(path))] == [True] * 3
    assert errors(read_labels(path, tmp_path / "far" / "away")) == []
    assert content(read_labels(path, tmp_path / "far")) == content(boxes_only(layouts))


def test_parquet_gives_the_same_regions(layouts, tmp_path):
    labels = read_labels(write_doclaynet_parquet(layouts, CLASSES, tmp_path))
    assert [page.regions for page in labels] == [page.regions for page in layouts]


@every_format
def test_label_files_are_told_from_pages_and_folders(name, layouts, tmp_path):
    WRITERS[name](layouts[:1], CLASSES, tmp_path)
    for path in tmp_path.rglob("*"):
        assert is_label_source(path) == (path.suffix in (".json", ".xml", ".txt", ".yaml"))


def test_other_json_is_no_label_source(tmp_path):
    assert not is_label_source(save(tmp_path / "metrics.json", '{"bbox_mAP": 0.5}'))
    assert not is_label_source(tmp_path / "absent.json")


def test_nothing_to_read_is_refused(layouts, tmp_path):
    with pytest.raises(UserError, match="no such file"):
        read_labels(tmp_path / "absent")
    with pytest.raises(UserError, match="no labels found"):
        read_labels(layouts[0].ref.path.parent)
    with pytest.raises(UserError, match="no such folder of pages"):
        read_labels(WRITERS["coco"](layouts, CLASSES, tmp_path), tmp_path / "absent")


def test_folder_of_several_sets_or_formats_is_refused(layouts, tmp_path):
    shutil.copy(WRITERS["coco"](layouts, CLASSES, tmp_path), tmp_path / "val.json")
    with pytest.raises(UserError, match=r"several sets of labels \(labels.json, val.json\)"):
        read_labels(tmp_path)
    WRITERS["voc"](layouts, CLASSES, tmp_path)
    with pytest.raises(UserError, match=r"COCO .* and Pascal VOC"):
        read_labels(tmp_path)
