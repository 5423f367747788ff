"""Times a whole pre-training step beside the bare backbone, in turns, each in its own process.

python benchmarks/pretrain_step.py [--batch 2] [--rounds 5] [--steps 1] [--depth 50] [--compile]

The step is the paper config's, through the training loop with all its hooks. The floor is
torchvision's channels-last ResNet: two passes with a gradient and two without. Both use a GPU if
there is one, and bfloat16 where the config does. The loader reads PNGs like DocLayNet's, and what
its workers made in advance is used up before a round is timed.
"""

import argparse
import resource
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import torch

SIZE = 640, 512
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
ROWS = ("plain", "crowded", "loader")
step: Callable[[], object]
in_advance = 0  # The batches that the loader's workers keep ready.


def prepare_floor(batch: int, depth: int, bfloat16: bool) -> str:
    import torchvision

    global step
    layers = list(torchvision.models.get_model(f"resnet{depth}").children())[:-2]
    backbone = torch.nn.Sequential(*layers).to(DEVICE, memory_format=torch.channels_last)
    views = [torch.randn(batch, *SIZE, 3, device=DEVICE).permute(0, 3, 1, 2) for _ in range(2)]
    torch.backends.cudnn.benchmark = True

    def step() -> None:
        with torch.autocast(DEVICE, torch.bfloat16, enabled=bfloat16):
            with torch.no_grad():
                for view in views:
                    backbone(view)
            loss = sum(backbone(view).mean() for view in views)
        loss.backward()
        backbone.zero_grad()

    return "bare backbone"


def page(seed: int, crowded: bool) -> np.ndarray:
    from mmselfdoc.synthetic import generate_page

    if not crowded:
        return generate_page(seed, (1025, 1025), noise=False).image
    cell = np.full((32, 34, 3), 255, np.uint8)
    cell[8:24, 8:26] = seed
    return np.tile(cell, (20, 15, 1))


def prepare_ours(args: argparse.Namespace, row: str, folder: Path) -> tuple[str, bool]:
    warnings.simplefilter("ignore")
    from mmselfdoc.apis.config import load_config
    from mmselfdoc.apis.resolve import resolve
    from mmselfdoc.engine.runner import PageRunner

    global step, in_advance
    folder.mkdir()
    for seed in range(args.batch):
        cv2.imwrite(str(folder / f"{seed}.png"), page(seed, row == "crowded"))
    settings = {"train_dataloader.batch_size": args.batch, "model.backbone.depth": args.depth}
    settings |= {"work_dir": str(folder / "run"), "quiet": True, "train_cfg.max_epochs": 10**6}
    if args.compile:
        settings["default_hooks.compile.type"] = "CompileHook"
    if row != "loader":
        settings["train_dataloader.num_workers"] = 0
    cfg = load_config("mmselfdoc::selfdocseg_r50_doclaynet.py", settings)
    pipeline = cfg.train_dataloader.dataset.pipeline
    cfg.train_dataloader.dataset = dict(type="PageDataset", pages=str(folder), pipeline=pipeline)
    resolve(cfg)
    runner = PageRunner.from_cfg(cfg)
    loop = runner.train_loop
    loop.stop_training = True  # So that `train` sets everything up and returns.
    runner.train()
    batches = iter(loop.dataloader)
    first, in_advance = next(batches), 2 * loop.dataloader.num_workers

    def step() -> None:
        loop.train_on(next(batches) if row == "loader" else first)

    objects = statistics.mean(sample.object_count for sample in first["data_samples"])
    name = "with the loader" if row == "loader" else f"whole step, {objects:.0f} objects a page"
    return name, runner.optim_wrapper.bfloat16


def timed_step(steps: int) -> float:
    for count in (in_advance, steps):
        start = time.perf_counter()
        for _ in range(count):
            step()
        if DEVICE == "cuda":
            torch.cuda.synchronize()
    return (time.perf_counter() - start) / steps


def peak_gigabytes() -> float:
    if DEVICE == "cuda":
        return torch.cuda.max_memory_allocated() / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--depth", type=int, default=50)
    parser.add_argument("--steps", type=int, default=1, help="in a round")
    parser.add_argument("--compile", action="store_true", help="ours with CompileHook")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=ROWS)
    args = parser.parse_args()
    spawn = get_context("spawn")
    floor, *ours = processes = [ProcessPoolExecutor(1, spawn) for _ in range(1 + len(args.rows))]
    with tempfile.TemporaryDirectory() as folder:
        prepared = [
            process.submit(prepare_ours, args, row, Path(folder, row))
            for process, row in zip(ours, args.rows, strict=True)
        ]
        names, bfloat16 = zip(*(job.result() for job in prepared), strict=True)
        names = floor.submit(prepare_floor, args.batch, args.depth, bfloat16[0]).result(), *names
        # The first round warms up.
        rounds = [
            [p.submit(timed_step, args.steps).result() for p in processes]
            for _ in range(args.rounds + 1)
        ]
    seconds = np.median(rounds[1:], axis=0)
    memory = [process.submit(peak_gigabytes).result() for process in processes]

    where = (
        torch.cuda.get_device_name() if DEVICE == "cuda" else f"{torch.get_num_threads()} threads"
    )
    print(f"\nResNet-{args.depth}, batch {args.batch}, {where}, bfloat16 {bfloat16[0]}")
    for name, taken, peak in zip(names, seconds, memory, strict=True):
        print(
            f"{name:<32}{taken:7.3f} s {taken / seconds[0]:5.2f}×{args.batch / taken:8.2f} pages/s"
            f"{peak:7.2f} GB {peak / memory[0]:5.2f}×"
        )


if __name__ == "__main__":
    main()
