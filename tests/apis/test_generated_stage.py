import pytest

import tests.faults  # noqa: F401
from mmselfdoc.apis.config import RunOptions, load_config
from mmselfdoc.apis.finetune import finetune_config
from mmselfdoc.formats import read_labels
from tests import tiny

SETTINGS = tiny.FINETUNE | {"default_hooks.box_refinement": None}
del SETTINGS["generated"]


def finetune(doclaynet, out, *arguments, **settings):
    size = ["--preset", "cpu", "--iters", 4, *tiny.options(SETTINGS | settings)]
    return tiny.run("finetune", doclaynet / "COCO" / "train.json", "--out", out, *arguments, *size)


def test_a_run_that_stops_in_either_stage_ends_as_an_unbroken_one(doclaynet, tmp_path, capsys):
    whole, out = tmp_path / "whole", tmp_path / "out"
    assert finetune(doclaynet, whole) == 0
    first = whole / "generated" / "detector.pth"
    assert "6 pages in 3 steps" in first.with_name("train.log").read_text()
    saved = load_config(whole / "config.py")
    assert saved.model.init_cfg.checkpoint == str(first) and "generated" not in saved
    rates = [
        c.optim_wrapper.optimizer.lr for c in (load_config(first.with_name("config.py")), saved)
    ]
    assert rates == pytest.approx([1e-3, 4e-4])

    # The earlier run's checkpoints must not outlive the start of the one that replaces it.
    assert finetune(doclaynet, out, "--plain") == 0 and not (out / "generated").exists()
    stop = {"default_hooks.stop.type": "SignalHook", "default_hooks.stop.step": 2}
    assert finetune(doclaynet, out, "--overwrite", **stop) == 143
    assert not list(out.glob("*.pth"))
    assert finetune(doclaynet, out) == 2 and "--resume" in capsys.readouterr().err
    assert finetune(doclaynet, out, "--resume", **stop) == 143
    assert (out / "iter_2.pth").exists()
    assert finetune(doclaynet, out, "--resume") == 0
    tiny.assert_same_weights(out / "detector.pth", whole / "detector.pth")


@pytest.mark.parametrize(("init", "has_stage"), [("pretrained", True), ("detector", False)])
def test_only_a_detector_spares_the_stage(doclaynet, tmp_path, request, init, has_stage):
    assert finetune(doclaynet, tmp_path, "--init", request.getfixturevalue(init)) == 0
    assert (tmp_path / "generated").exists() == has_stage


@pytest.mark.parametrize(("spare", "has_stage"), [(0, True), (-1, False)])
def test_many_labelled_pages_spare_the_stage(doclaynet, tmp_path, spare, has_stage):
    pages = len(read_labels(doclaynet / "COCO" / "train.json"))
    val, most = doclaynet / "COCO" / "val.json", {"generated.most_labelled": pages + spare}
    assert finetune(doclaynet, tmp_path, "--val", val, **most) == 0
    assert (tmp_path / "generated").exists() == has_stage


def test_bad_labels_and_settings_are_refused_before_the_stage(own_doclaynet, tmp_path):
    assert finetune(own_doclaynet, tmp_path / "out", **{"generated.share": 1}) == 2
    min((own_doclaynet / "PNG").iterdir()).unlink()
    assert finetune(own_doclaynet, tmp_path / "out") == 2
    assert not (tmp_path / "out" / "generated").exists()


@pytest.mark.parametrize("preset", ["cpu", "gpu"])
def test_the_control_has_no_part_of_the_recipe(preset):
    paper = load_config("mmselfdoc::presets/paper_finetune.py").model
    plain = finetune_config("labels", "out", RunOptions(preset), None, None, plain=True)
    for key in ("loss_bbox", "loss_cls"):
        assert plain.model.roi_head.bbox_head[key] == paper.roi_head.bbox_head[key]
    assert plain.model.roi_head.type == paper.roi_head.type
    assert plain.model.train_cfg.rcnn.sampler == paper.train_cfg.rcnn.sampler
    dataset = plain.train_dataloader.dataset
    assert dataset.pipeline[1:] == [
        dict(type=t) for t in ("LoadRegions", "JitterPage", "PackDetInputs")
    ]
    assert not (dataset.balance or plain.generated or plain.default_hooks.box_refinement)
