import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import PIL.Image
import pytest

import tests.faults  # noqa: F401
from mmselfdoc.apis.fit import job, verdict
from mmselfdoc.apis.fit.ledger import Ledger
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.core.region import PageLayout, Region
from mmselfdoc.formats import read_labels
from mmselfdoc.formats.held_out import clear_of_validation
from mmselfdoc.pages import Corpus
from mmselfdoc.pseudo_layout import consistency
from mmselfdoc.scoring.bootstrap import Comparison
from mmselfdoc.synthetic import write_pages
from tests import tiny


def test_fit_resumes_at_a_stage_and_finishes_on_all_labels(own_doclaynet, tmp_path, capsys):
    labels, out = own_doclaynet / "COCO" / "train.json", tmp_path / "out"
    labels.write_text(labels.read_text().replace('"text"', '"<b>&\\"é"'))
    pages = own_doclaynet / "PNG"
    stop = {"finetune.default_hooks.stop.type": "SignalHook", "finetune.default_hooks.stop.step": 2}
    assert tiny.fit(pages, labels, out, **stop) == 143
    pretrained = (out / "pretrain" / "pretrained.pth").stat().st_mtime_ns
    assert tiny.fit(pages, labels, out) == 2
    assert tiny.fit(pages, labels, out, "--resume") == 0
    assert (out / "pretrain" / "pretrained.pth").stat().st_mtime_ns == pretrained
    assert "Resuming after 4 of 8 pages" in (out / "teacher" / "train.log").read_text()
    for stage in ("all_labels", "finetune"):
        assert "Training on 8 pages" in (out / stage / "train.log").read_text()
    assert "all_labels/detector.pth" in (out / "finetune" / "config.py").read_text()
    tiny.assert_same_weights(out / "detector.pth", out / "finetune" / "detector.pth")
    assert ModelFile.read(out / "detector.pth").refiner["rules"]
    assert ModelFile.read(out / "control" / "detector.pth").refiner is None
    assert "pretrained.pth" not in (out / "control" / "train.log").read_text()

    held_out = json.loads((out / "metrics.json").read_text())["pages"]
    assert len(json.loads((out / "unlabelled_pages.json").read_text())) == 14 - held_out
    report = (out / "report.html").read_text()
    assert "too small to tell" in report and "cut the control short" not in report
    assert "&lt;b&gt;&amp;&#34;é" in report and "<b>" not in report
    used = {Path(file).name for file, _ in json.loads((out / "unlabelled_pages.json").read_text())}
    samples = re.findall("<figcaption>([^<:]*)</figcaption>", report)
    assert len(samples) == 6 and set(samples) <= used
    sources = re.findall(r'(?:src|href)="([^"]*)', report)
    assert len(sources) > 9 and all(source.startswith("data:image/") for source in sources)

    min(pages.glob("000013*")).unlink()
    assert tiny.fit(pages, labels, out, "--resume") == 2
    assert "the pages have changed" in capsys.readouterr().err


def test_a_winning_control_is_kept_and_a_short_one_is_named(
    doclaynet, pretrained, tmp_path, monkeypatch
):
    lost = Comparison(9, (0.1, 0.2), (0.3, 0.4), (-0.3, -0.1))
    monkeypatch.setattr(verdict, "compare", lambda *arguments: lost)
    train, val = (doclaynet / "COCO" / f"{split}.json" for split in ("train", "val"))
    arguments = ["--val", val, "--init", pretrained]
    assert tiny.fit(train, train, tmp_path, *arguments, length=("--minutes", 0.001)) == 0
    tiny.assert_same_weights(tmp_path / "detector.pth", tmp_path / "control" / "detector.pth")
    report = (tmp_path / "report.html").read_text()
    assert "The control beats ours" in report and "cut the control short" in report
    assert not (tmp_path / "pretrain").exists() and not (tmp_path / "all_labels").exists()


def test_self_training_takes_sure_pages_that_have_no_labels(
    doclaynet, detector, tmp_path, monkeypatch
):
    monkeypatch.setattr(consistency, "_SURE", 0.05)  # The tiny detector is sure of nothing.
    train, val, test = (doclaynet / "COCO" / f"{split}.json" for split in ("train", "val", "test"))
    assert (
        tiny.fit(
            doclaynet / "PNG",
            train,
            tmp_path,
            "--val",
            val,
            "--init",
            detector,
            length=("--iters", 1),
        )
        == 0
    )
    labelled, others = read_labels(tmp_path / "pseudo_labels.json"), read_labels(test)
    assert [page.ref for page in labelled] == [page.ref for page in others]
    for stage, used in {"teacher": False, "finetune": True, "control": False}.items():
        assert ("3 model-labelled" in (tmp_path / stage / "train.log").read_text()) == used


def test_a_job_that_labelled_pages_before_its_control_resumes_in_that_order(
    doclaynet, detector, tmp_path, monkeypatch
):
    arguments = doclaynet / "PNG", doclaynet / "COCO" / "train.json", tmp_path, "--init", detector
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(Ledger, "came_before", lambda *stages: True)
        earlier_release.setattr(job._Job, "_control", Mock(side_effect=KeyboardInterrupt))
        assert tiny.fit(*arguments, length=("--iters", 1)) == 130
    assert tiny.fit(*arguments, "--resume", length=("--iters", 1)) == 0
    assert "finetune/detector.pth" in (tmp_path / "all_labels" / "config.py").read_text()
    tiny.assert_same_weights(tmp_path / "detector.pth", tmp_path / "all_labels" / "detector.pth")


BODY, PICTURE = Region("body", (0, 0, 100, 100)), Region("picture", (10, 10, 40, 40))


def habits(pages, regions=(BODY, PICTURE)):
    return consistency.LayoutHabits([PageLayout(None, 100, 200, list(regions))] * pages)


def test_self_training_drops_clashes_and_ignores_doubts():
    inner, clash = replace(PICTURE, score=0.9), Region("body", (0, 60, 100, 100), 0.85)
    assert habits(5).sure_regions([clash, inner, BODY]) == [BODY, inner]
    doubt, rare = Region("picture", (0, 150, 100, 200), 0.7), Region("note", (0, 110, 100, 120))
    ignored = [replace(region, crowd=True) for region in (rare, doubt)]
    assert habits(5).sure_regions([doubt, BODY, rare]) == [BODY, *ignored]
    assert habits(5).sure_regions([doubt]) == habits(4).sure_regions([BODY]) == []
    assert habits(5).sure_regions([]) == []


def test_a_class_that_many_pages_have_once_is_taught_once():
    found = [BODY, Region("body", (0, 120, 100, 200), 0.9)]
    assert habits(8).sure_regions(found) == [BODY]
    assert habits(7).sure_regions(found) == habits(8, found).sure_regions(found) == found


def test_validation_documents_stay_out_under_any_name(doclaynet, tmp_path):
    val = read_labels(doclaynet / "COCO" / "val.json")
    others = [page.ref.path for page in write_pages(tmp_path / "new", range(50, 55), (320, 256))]
    (pages := tmp_path / "pages").mkdir()
    first, second = (PIL.Image.open(val.ref(page).path) for page in (0, 1))
    first.resize((512, 640), PIL.Image.LANCZOS).save(pages / "letter_1.jpg", quality=85)
    shutil.copy(others[0], pages / "letter_2.png")
    PIL.Image.open(others[1]).save(pages / "bound.pdf", append_images=[second], save_all=True)
    shutil.copy(others[2], pages / f"{val.ref(2).path.stem}_2.png")
    shutil.copy(others[3], pages / "memo_1.png")
    shutil.copy(others[4], pages / "memo_2.png")

    cleared = clear_of_validation(Corpus.index(pages), val, lambda: True, seed=0)
    assert [ref.path.name for ref in cleared.pages] == ["memo_1.png", "memo_2.png"]
    assert (cleared.documents_left_out, cleared.by_page) == (3, False)
    alone = clear_of_validation(Corpus.index(pages / "bound.pdf"), val, lambda: False, seed=0)
    assert [ref.index for ref in alone.pages] == [0] and alone.by_page


def test_time_that_a_stage_saves_goes_to_the_later_ones(tmp_path):
    class Clock:
        seconds = 0

        def read(self):
            return self.seconds

    def work():
        clock.seconds += 60
        return {}

    shares, clock = {"a": 2, "b": 1, "c": 2}, Clock()
    ledger = Ledger(tmp_path, {}, shares, 10, clock)
    assert ledger.minutes_for("a") == 4
    ledger.once("a", work)
    assert Ledger(tmp_path, {}, shares, 10, Clock()).minutes_for("b") == pytest.approx(3)
