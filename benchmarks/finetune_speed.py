"""Times fine-tuning beside stock mmdet, with the same detector, input size and schedule.

python benchmarks/finetune_speed.py [--labels TRAIN --val VAL] [--preset cpu] [--iters 150]

Ours is `finetune --plain` without its jitter. The baseline is that config with mmdet's own heads,
data set, pipeline and optimiser wrapper, under mmengine's Runner; on a GPU it has float16 too.
Pages a second count the loader, and leave out the first ten steps. By default the pages are
generated. `mmselfdoc evaluate` scores each model on `--val`, or on `--score` more generated pages.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import COMMAND, measure

WARM_UP = 10


def our_config(args: argparse.Namespace) -> Any:
    from mmselfdoc.apis.config import RunOptions
    from mmselfdoc.apis.finetune import finetune_config
    from mmselfdoc.apis.resolve import resolve

    settings = {"train_dataloader.batch_size": args.batch, "auto_scale_lr.enable": False}
    settings["auto_scale_lr.base_batch_size"] = args.batch
    if args.random_weights:
        settings["model.backbone.init_cfg"] = None
    run = RunOptions(args.preset, seed=args.seed, iters=args.iters, cfg_options=settings)
    cfg = finetune_config(args.labels, args.out, run, None, None, plain=True)
    cfg.update(val_dataloader=None, val_cfg=None, val_evaluator=None)
    dataset = cfg.train_dataloader.dataset
    dataset.split = None
    dataset.pipeline = [step for step in dataset.pipeline if step.type != "JitterPage"]
    resolve(cfg)
    return cfg


def stock_runner(ours: Any, args: argparse.Namespace) -> Any:
    import torch
    from mmengine import Config
    from mmengine.runner import Runner

    from mmselfdoc.checkpoints.mmdet_export import stock_model
    from mmselfdoc.formats import read_labels, write_coco

    labels = read_labels(args.labels)
    args.out.mkdir()
    write_coco(list(labels), labels.classes, args.out / "coco.json")
    model, size = stock_model(ours.model.to_dict()), ours.train_dataloader.dataset.pipeline[0].size
    model["data_preprocessor"].update(bgr_to_rgb=True, pad_mask=True)
    pipeline = [
        dict(type="LoadImageFromFile"),
        dict(type="LoadAnnotations", with_mask=True),
        dict(type="Resize", scale=size[::-1], keep_ratio=False, interpolation="area"),
        dict(type="PackDetInputs"),
    ]
    dataset = dict(type="CocoDataset", data_root=str(args.out), ann_file="coco.json")
    dataset.update(
        data_prefix=dict(img=""), metainfo=dict(classes=labels.classes), pipeline=pipeline
    )
    wrapper = "AmpOptimWrapper" if torch.cuda.is_available() else "OptimWrapper"
    cfg = dict(
        default_scope="mmdet",
        work_dir=str(args.out),
        model=model,
        train_dataloader=dict(
            batch_size=args.batch,
            num_workers=max(2, ours.train_dataloader.num_workers),
            sampler=dict(type="InfiniteSampler"),
            dataset=dataset,
        ),
        train_cfg=dict(type="IterBasedTrainLoop", max_iters=args.iters),
        optim_wrapper=dict(
            type=wrapper,
            optimizer=ours.optim_wrapper.optimizer | {"fused": None},
            clip_grad=ours.optim_wrapper.clip_grad,
        ),
        param_scheduler=[ours.param_scheduler[0] | {"end": args.iters}],
        default_hooks=dict(checkpoint=None),
        env_cfg=ours.env_cfg,
        randomness=ours.randomness,
    )
    return Runner.from_cfg(Config(cfg))


def train_one_side(args: argparse.Namespace) -> None:
    import torch
    from mmengine.hooks import Hook

    from mmselfdoc.engine.runner import PageRunner

    cfg, ends = our_config(args), []

    class Clock(Hook):
        def after_train_iter(self, runner: Any, batch_idx: int, **_: Any) -> None:
            if batch_idx + 1 in (WARM_UP, args.iters):
                if torch.cuda.is_available():
                    torch.cuda.synchronize()
                ends.append(time.perf_counter())

    runner = PageRunner.from_cfg(cfg) if args.side == "ours" else stock_runner(cfg, args)
    runner.register_hook(Clock())
    weights = runner.train().state_dict()
    if args.side == "stock":  # Into our model file, so that one scorer serves both.
        file = torch.load(args.out.with_name("ours") / "detector.pth", weights_only=True)
        file["state_dict"] = {name: weights[name].cpu() for name in file["state_dict"]}
        torch.save(file, args.out / "detector.pth")
    print(f"\n{args.batch * (args.iters - WARM_UP) / (ends[1] - ends[0])}")


def generated(file: Path, seeds: range) -> Path:
    from mmselfdoc.synthetic import write_labelled_set

    write_labelled_set(file, file.parent, seeds, (1025, 1025))
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--val", type=Path)
    parser.add_argument("--score", type=int, default=0, metavar="PAGES")
    parser.add_argument("--preset", default="cpu")
    parser.add_argument("--iters", type=int, default=150, help=f"more than {WARM_UP}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--batch", type=int, default=2)
    parser.add_argument("--random-weights", action="store_true", help="download nothing")
    parser.add_argument("--side", choices=["ours", "stock"], help=argparse.SUPPRESS)
    parser.add_argument("--out", type=Path, help="a new folder, to keep the two runs in")
    args = parser.parse_args()
    if args.side:
        return train_one_side(args)
    with tempfile.TemporaryDirectory() as name:
        folder, labels = args.out or Path(name), args.labels
        if labels is None:
            labels = generated(folder / "train.json", range(32))
        if args.score:
            args.val = generated(folder / "val.json", range(32, 32 + args.score))
        speeds = {}
        for side in ("ours", "stock"):
            place = ["--labels", labels, "--side", side, "--out", folder / side]
            usage = measure(sys.executable, "-W", "ignore", *sys.argv, *place)
            speeds[side] = float(usage.output.split()[-1])
            line = f"{side:<6}{speeds[side]:8.2f} pages/s{usage.peak_mb:7} MB"
            if args.val:
                model = folder / side / "detector.pth"
                printed = measure(*COMMAND, "evaluate", model, args.val, "--json").output
                scores = json.loads(printed[printed.index("{") :])
                line += "".join(f"  {k} {100 * scores[k]:.1f}" for k in ("bbox_mAP", "segm_mAP"))
            print(line, flush=True)
    print(f"Ours handles {speeds['ours'] / speeds['stock']:.2f}× the pages a second")
    return None


if __name__ == "__main__":
    main()
