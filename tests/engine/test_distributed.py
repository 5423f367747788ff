"""The tools, on two CPU processes."""

import json
import shutil
import sys

import cv2
import numpy as np
import torch

from mmselfdoc.apis.train import train
from tests import tiny

TOOLS = tiny.ROOT / "tools"


def test_two_ranks_with_blank_and_crashing_pages_then_one_rank(own_doclaynet, tmp_path):
    labels = json.loads((file := own_doclaynet / "COCO" / "train.json").read_text())
    pages = [file.parent / image["file_name"] for image in labels["images"]]
    # With one page a rank, that rank's whole batch is often blank.
    for page in pages[:4]:
        cv2.imwrite(str(page), np.full((320, 256), 255, np.uint8))
    shutil.copy(pages[4], pages[4].with_name("cursed.png"))
    labels["images"][4]["file_name"] = "../PNG/cursed.png"
    file.write_text(json.dumps(labels))

    out, settings = tmp_path / "out", {"train_cfg.max_epochs": 2, "train_dataloader.batch_size": 1}
    hooks = [dict(type="CursedDecoderHook"), dict(type="SignalHook", step=5)]
    cfg = tiny.pretrain_config(own_doclaynet, out, **settings, custom_hooks=hooks)
    cfg.custom_imports.imports.append("tests.faults")
    cfg.dump(tmp_path / "job.py")
    output = tiny.finish(tiny.start(TOOLS / "dist_train.sh", tmp_path / "job.py", 2), status=1)
    assert "Global batch 2, base batch 8: learning rate 0.05" in output
    assert "16 pages in 8 steps" in output
    assert "normalised across 2 ranks" in output
    assert "Stopped and saved at step 5" in output

    result = train(tiny.pretrain_config(own_doclaynet, out, **settings, resume=True))
    log = (out / "train.log").read_text()
    assert "Resuming after 10 of 16 pages" in log
    assert "Global batch 1, base batch 8: learning rate 0.025" in log
    last = torch.load(out / "iter_16.pth", weights_only=True)
    assert last["meta"]["pages_seen"] == 16
    assert last["optimizer"]["param_groups"][0]["initial_lr"] == 0.025
    (skipped,) = result.skipped
    assert "cursed.png" in skipped.source and "crashed the decoder" in skipped.cause


def test_two_nodes_end_with_equal_weights_on_every_rank(doclaynet, tmp_path):
    cfg = tiny.finetune_config(doclaynet, tmp_path, custom_hooks=[dict(type="RankWeightsHook")])
    cfg.train_cfg.max_iters = 6
    cfg.custom_imports.imports.append("tests.faults")
    cfg.dump(job := tmp_path / "job.py")
    shared = dict(NNODES="2", PORT=tiny.free_port(), CUDA_VISIBLE_DEVICES="")
    nodes = [tiny.start(TOOLS / "dist_train.sh", job, 1, NODE_RANK=n, **shared) for n in "01"]
    try:
        first, _ = map(tiny.finish, nodes)
    finally:
        nodes[1].terminate()
    assert "Global batch 4, base batch 2" in first and "12 pages in 3 steps" in first
    tiny.assert_same_weights(tmp_path / "rank_0.pth", tmp_path / "rank_1.pth")
    # This bias starts at 0, so it shows that training moved the weights.
    assert tiny.weights(tmp_path / "rank_1.pth")["module.rpn_head.rpn_cls.bias"].any()


def test_dist_test_gives_the_single_process_score(detector, tmp_path):
    config, scores = detector.with_name("config.py"), tmp_path / "scores.json"
    arguments = ["--work-dir", tmp_path, "--out", scores]
    tiny.finish(tiny.start(TOOLS / "dist_test.sh", config, detector, 2, *arguments))
    expected = json.loads(detector.with_name("metrics.json").read_text())
    assert expected["bbox_mAP_50"] > 0
    assert json.loads(scores.read_text()) == expected


def test_finetune_on_two_processes(doclaynet, tmp_path):
    command = ["finetune", doclaynet / "COCO" / "train.json", "--out", tmp_path, "--gpus", 2]
    settings = {key: value for key, value in tiny.FINETUNE.items() if key != "generated"}
    size = ["--preset", "cpu", "--iters", 4, *tiny.options(settings)]
    job = tiny.start(sys.executable, "-m", "mmselfdoc", *command, *size, CUDA_VISIBLE_DEVICES="")
    output = tiny.finish(job)
    assert "Global batch 4, base batch 2: learning rate 0.0005657" in output
    assert "8 pages in 2 steps" in output
    assert output.count("Wrote ") == 1
    assert "bbox_mAP" in json.loads((tmp_path / "metrics.json").read_text())


def test_slurm_train_hands_srun_the_job(tmp_path):
    (srun := tmp_path / "srun").write_text('#!/bin/sh\nprintf "[%s]" "$@"')
    srun.chmod(0o755)
    script = [TOOLS / "slurm_train.sh", "gpu", "a job", "my config.py", "out", "--resume"]
    words = tiny.finish(tiny.start(*script, PATH=f"{tmp_path}:/usr/bin:/bin", GPUS="16"))
    assert "[--partition=gpu][--job-name=a job][--ntasks=16][--ntasks-per-node=8]" in words
    assert words.endswith("train.py][my config.py][--work-dir=out][--launcher=slurm][--resume]")
