"""The real configs and commands, at a size that runs in a second or two."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import torch

from mmselfdoc.apis.config import load_config
from mmselfdoc.cli.main import main

ROOT = Path(__file__).parents[1]
PRETRAIN_CONFIG = ROOT / "configs" / "selfdocseg_r50_doclaynet.py"
FINETUNE_CONFIG = ROOT / "configs" / "mask-rcnn_r50_fpn_doclaynet.py"

BACKBONE = {
    "input_size": (160, 128),
    "model.backbone.depth": 18,
    "model.backbone.base_channels": 8,
    "model.backbone.init_cfg": None,
    "train_dataloader.batch_size": 2,
}
PRETRAIN = BACKBONE | {
    "model.neck.hid_channels": 32,
    "model.neck.out_channels": 16,
    "model.predictor.hid_channels": 32,
    "model.predictor.out_channels": 16,
}
FINETUNE = BACKBONE | {
    "generated": None,
    "model.backbone.norm_eval": False,
    "model.backbone.frozen_stages": -1,
    "model.neck.out_channels": 16,
    "model.rpn_head.in_channels": 16,
    "model.rpn_head.feat_channels": 16,
    "model.roi_head.bbox_head.in_channels": 16,
    "model.roi_head.bbox_head.fc_out_channels": 32,
    "model.roi_head.mask_head.in_channels": 16,
    "model.roi_head.mask_head.conv_out_channels": 8,
    "model.roi_head.mask_head.num_convs": 1,
    "model.train_cfg.rpn_proposal.nms_pre": 50,
    "model.train_cfg.rcnn.sampler.num": 32,
    "model.test_cfg.rpn.nms_pre": 20,
    "model.test_cfg.rcnn.max_per_img": 30,
}


def options(settings):
    return ["--cfg-options", *(f"{key}={value}" for key, value in settings.items())]


def run(*arguments):
    return main([str(argument) for argument in arguments])


def pretrain(pages, out, *arguments, iters=2, **settings):
    tiny = ["--preset", "cpu", "--iters", iters, *options(PRETRAIN | settings)]
    return run("pretrain", pages, "--out", out, *arguments, *tiny)


def finetune(labels, out, *arguments, iters=1, **settings):
    settings = FINETUNE | {"optim_wrapper.optimizer.lr": 0.004} | settings
    if iters < 10:  # Fitting the refinement would take longer than the training.
        arguments = (*arguments, "--plain")
    tiny = ["--preset", "cpu", "--iters", iters, *options(settings)]
    return run("finetune", labels, "--out", out, *arguments, *tiny)


def fit(pages, labels, out, *arguments, length=("--iters", 4), **settings):
    for task, size in (("pretrain", PRETRAIN), ("finetune", FINETUNE)):
        settings |= {f"{task}.{key}": value for key, value in size.items()}
    tiny = ["--preset", "cpu", *length, *options(settings | {"default_hooks.logger.interval": 1})]
    return run("fit", pages, "--labels", labels, "--out", out, *arguments, *tiny)


def pretrain_config(root, out, **settings):
    data = {"data_root": str(root), "work_dir": str(out), "train_cfg.max_epochs": 1}
    return load_config(PRETRAIN_CONFIG, PRETRAIN | data | settings)


def finetune_config(root, out, **settings):
    data = {"data_root": str(root), "work_dir": str(out), "train_cfg.max_iters": 2}
    return load_config(FINETUNE_CONFIG, FINETUNE | data | settings)


def weights(path):
    return torch.load(path, weights_only=True)["state_dict"]


def assert_same_weights(first, second):
    torch.testing.assert_close(weights(first), weights(second), rtol=0, atol=0)


def free_port():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return str(free.getsockname()[1])


def start(*command, **environment):
    """A process of its own, in a group of its own."""
    defaults = {"PYTHON": sys.executable, "PYTHONPATH": str(ROOT), "PORT": free_port()}
    return subprocess.Popen(
        [str(word) for word in command],
        env=os.environ | defaults | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(process, status=0):
    try:
        output, _ = process.communicate(timeout=400)
    finally:
        process.terminate()
    assert process.returncode == status, output
    return output
