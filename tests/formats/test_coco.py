import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from mmselfdoc.core.errors import UserError
from mmselfdoc.core.page import PageRef
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.formats import layout_record, read_labels, write_coco
from tests.formats.samples import CLASSES, boxes_only, errors, warnings
from tests.formats.writers import save


def renumber_categories(coco, new_id):
    for category in coco["categories"]:
        category["id"] = new_id(category["id"])
    for annotation in coco["annotations"]:
        annotation["category_id"] = new_id(annotation["category_id"])


def without_optional_keys(coco):
    del coco["info"]
    for annotation in coco["annotations"]:
        del annotation["area"], annotation["iscrowd"], annotation["id"]
    for image in coco["images"]:
        del image["width"], image["height"]


def with_unused_parent(coco):
    for category in coco["categories"]:
        category["supercategory"] = "my-project"
    coco["categories"].insert(0, {"id": 0, "name": "my-project", "supercategory": "none"})


def with_numbers_in_quotes(coco):
    for annotation in coco["annotations"]:
        annotation["bbox"] = list(map(str, annotation["bbox"]))
        annotation["segmentation"] = [list(map(str, annotation["segmentation"][0]))]
        annotation |= {"image_id": str(annotation["image_id"]), "iscrowd": "0"}


def with_folder(prefix):
    return lambda coco: [i.update(file_name=prefix + i["file_name"]) for i in coco["images"]]


HARMLESS = {
    "ids from 0": lambda coco: renumber_categories(coco, lambda i: i - 1),
    "ids with gaps": lambda coco: renumber_categories(coco, lambda i: 100 - 7 * i),
    "background": lambda coco: coco["categories"].append({"id": 0, "name": "_background_"}),
    "parent": with_unused_parent,
    "annotation id 0": lambda coco: coco["annotations"][0].update(id=0),
    "no optional keys": without_optional_keys,
    "quotes": with_numbers_in_quotes,
    "windows separators": with_folder("..\\pages\\"),
    "another machine": with_folder("C:\\Users\\ann\\scans\\"),
    "flat polygon": lambda c: [
        a.update(segmentation=a["segmentation"][0]) for a in c["annotations"]
    ],
    "polygons only": lambda coco: [a.pop("bbox") for a in coco["annotations"]],
    "images last": lambda coco: coco.update(images=coco.pop("images")),
}


@pytest.mark.parametrize("change", HARMLESS)
def test_same_result_as_the_clean_file(change, coco, read_coco, layouts):
    clean = read_coco(coco).fingerprint
    HARMLESS[change](coco)
    labels = read_coco(coco)
    assert list(labels) == layouts
    assert labels.fingerprint == clean
    assert errors(labels) == warnings(labels) == []


@pytest.mark.parametrize("segmentation", [[], [[]], None])
def test_boxes_only(segmentation, coco, read_coco, layouts):
    for annotation in coco["annotations"]:
        annotation["segmentation"] = segmentation
    labels = read_coco(coco)
    assert list(labels) == boxes_only(layouts)
    assert labels.rectangular_classes == labels.classes


def test_utf16(coco, layouts, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(coco, ensure_ascii=False), encoding="utf-16")
    assert list(read_labels(tmp_path, layouts[0].ref.path.parent)) == layouts


def run_length(mask, compressed):
    if compressed:
        counts = coco_mask.encode(np.asfortranarray(mask))["counts"].decode()
    else:
        flat = mask.T.ravel()
        counts = np.diff([0, *np.flatnonzero(np.diff(flat, prepend=0)), flat.size]).tolist()
    return {"size": list(mask.shape), "counts": counts}


@pytest.mark.parametrize("compressed", [False, True])
def test_run_length_masks_keep_every_pixel(compressed, coco, read_coco):
    y, x = np.mgrid[:300, :200]
    shape = (((x - 80) ** 2 + (y - 100) ** 2 < 900) | ((x < 9) & (y < 7))).astype(np.uint8)
    box = ((x >= 20) & (x < 180) & (y >= 10) & (y < 40)).astype(np.uint8)
    coco["annotations"][0].update(segmentation=run_length(box, compressed), bbox=[20, 10, 160, 30])
    coco["annotations"][1].update(segmentation=run_length(shape, compressed), iscrowd=1)
    plain, crowd = read_coco(coco)[0].regions
    assert plain == Region("Title", (20, 10, 180, 40))
    drawn = coco_mask.merge(coco_mask.frPyObjects(list(crowd.polygons), 300, 200))
    assert np.array_equal(coco_mask.decode(drawn), shape)
    assert crowd.crowd


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bbox": [1, 2, 3]}, "is not [x, y, width, height]"),
        ({"bbox": [1, 2, "3,5", 4]}, "'3,5' is not a number"),
        ({"bbox": [1, 2, float("nan"), 4]}, "not a finite number"),
        ({"bbox": [500, 500, 10, 10]}, "1 box outside the page"),
        ({"bbox": None, "segmentation": []}, "neither a box nor a polygon"),
        ({"segmentation": [[1, 2, 3, 4, 5]]}, "odd number"),
        ({"segmentation": {"size": [300, 200], "counts": [5, 5]}}, "do not add up"),
        ({"segmentation": {"size": [10**6, 10**6], "counts": [10**12]}}, "past the limit"),
        ({"category_id": 9}, "category id 9 of 1 box is not listed"),
        ({"image_id": 9}, "image id 9 of 1 box is not listed"),
        ({"category_id": [1]}, "wrong kind"),
    ],
)
def test_bad_annotation_is_an_error_and_the_rest_is_read(change, cause, coco, read_coco):
    coco["annotations"][0].update(change)
    labels = read_coco(coco)
    [error] = errors(labels)
    assert "set.json" in error
    assert cause in error
    assert labels.counts() == {"Table": 1, "Text": 2, "Title": 0}


@pytest.mark.parametrize("key", ["image_id", "category_id"])
def test_annotation_without_an_id_is_not_lost_silently(key, coco, read_coco):
    del coco["annotations"][0][key]
    assert key in errors(read_coco(coco))[0]


def test_duplicate_ids(coco, read_coco, layouts):
    coco["annotations"][1]["id"] = coco["annotations"][0]["id"]
    assert list(read_coco(coco)) == layouts
    assert "duplicate id" in warnings(read_coco(coco))[0]
    coco["images"][1]["id"] = 1
    coco["categories"].append({"id": 1, "name": "Figure"})
    category, image = errors(read_coco(coco))
    assert "also that of the class 'Title'" in category
    assert "also that of a_1.png" in image


def test_names_that_differ_in_case_are_one_class(coco, read_coco):
    coco["categories"][2]["name"] = "text "
    assert read_coco(coco).counts() == {"Text": 3, "Title": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "not valid JSON"), ('{"images": [', "line 1"), ("[1]", "no list 'images'")],
)
def test_other_json_is_refused(text, cause, tmp_path):
    with pytest.raises(UserError, match=f"a.json: .*{cause}"):
        read_labels(save(tmp_path / "a.json", text).parent)


def test_written_file_reads_back_and_a_perfect_prediction_scores_1(layouts, tmp_path):
    path = tmp_path / "out" / "result.json"
    write_coco(layouts, CLASSES, path, documents=["x", "x", "y"])
    labels = read_labels(path)
    assert list(labels) == layouts
    assert [labels.document(i) for i in range(3)] == ["x", "x", "y"]
    truth = COCO(path)
    assert truth.imgs[1]["file_name"].startswith("../")
    scoring = COCOeval(truth, truth.loadRes([a | {"score": 1} for a in truth.anns.values()]))
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()
    assert scoring.stats[0] == pytest.approx(1)


def test_pages_of_one_file_read_back(tmp_path):
    page = Image.new("L", (40, 50))
    page.save(tmp_path / "a.tif", save_all=True, append_images=[page])
    regions = [Region("Text", (1, 2, 30, 40))]
    layouts = [PageLayout(PageRef(tmp_path / "a.tif", i), 40, 50, regions) for i in (0, 1)]
    write_coco(layouts, ["Text"], tmp_path / "a.json")
    labels = read_labels(tmp_path / "a.json")
    assert list(labels) == layouts
    assert errors(labels) == []


def test_layout_record_is_plain_rounded_json(tmp_path):
    box = Region("Täble", tuple(np.float32([1.26, 2, 3, 4])), np.float32(0.987654))
    shape = replace(box, polygons=([1.0, 2.04, 3.0, 2.0, 3.0, 4.0],))
    record = layout_record(PageLayout(PageRef(tmp_path / "a.pdf", 2), 10, 20, [box, shape]))
    region = {"label": "Täble", "score": 0.9877, "box": [1.3, 2, 3, 4]}
    assert json.loads(json.dumps(record)) == {
        "file": str(tmp_path / "a.pdf"),
        "page": 3,
        "width": 10,
        "height": 20,
        "regions": [region, region | {"polygons": [[1, 2, 3, 2, 3, 4]]}],
    }
