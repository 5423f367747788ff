"""Arguments that several commands share."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mmselfdoc.core.errors import UserError

if TYPE_CHECKING:
    from mmselfdoc.apis.config import RunOptions


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is no whole number above 0")
    return int(text)


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**32:
        raise ArgumentTypeError(f"{text!r} is no whole number from 0 to 2^32 - 1")
    return int(text)


def _minutes(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) == 0:
        raise ArgumentTypeError(f"{text!r} is no number above 0")
    return float(text)


def _setting(text: str) -> str:
    if "=" not in text:
        raise ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    return text


def add_pages(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pages", nargs="+", metavar="PAGES", help="files, folders, globs or a label file"
    )
    add_images(parser)


def add_labels(parser: ArgumentParser) -> None:
    parser.add_argument(
        "labels", metavar="LABELS", help="COCO, PAGE-XML, YOLO, Pascal VOC or Label Studio labels"
    )
    add_images(parser)


def add_val(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--val", metavar="LABELS", help="pages to score on; default: a fifth of the documents"
    )


def add_images(parser: ArgumentParser) -> None:
    parser.add_argument("--images", metavar="DIR", help="the labels' pages, if not beside them")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, metavar="DIR", help="the output folder")
    add_overwrite(parser)


def add_overwrite(parser: ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier run's results")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a detector.pth")
    add_imports(parser)


def add_imports(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--import",
        dest="imports",
        action="append",
        default=[],
        metavar="MODULE",
        help="a module that registers components of your own",
    )


def import_user_modules(args: Namespace) -> None:
    for module in args.imports:
        import_module("mmselfdoc.models")
        try:
            import_module(module)
        except ImportError as error:
            raise UserError(f"--import {module}: {error}") from None


def add_cfg_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cfg-options",
        nargs="+",
        action="extend",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="override config values, as in OpenMMLab's tools",
    )


def cfg_options(args: Namespace) -> dict[str, Any]:
    from mmengine import DictAction

    parsed = Namespace()
    DictAction([], "options")(ArgumentParser(), parsed, args.cfg_options)
    return parsed.options


def add_config(parser: ArgumentParser) -> None:
    """What `train` and `test` take, under the names that OpenMMLab's tools use."""
    parser.add_argument("config", metavar="CONFIG", help="a config file, or mmselfdoc::NAME.py")
    parser.add_argument("--work-dir", metavar="DIR", help="default: work_dirs/<config's name>")
    parser.add_argument("--launcher", choices=["none", "pytorch", "slurm", "mpi"])
    parser.add_argument("--local_rank", "--local-rank", type=int, help="set by older launchers")
    add_cfg_options(parser)


def config_of(args: Namespace) -> Any:
    from mmselfdoc.apis.config import load_config

    if args.local_rank is not None:
        os.environ.setdefault("LOCAL_RANK", str(args.local_rank))
    cfg = load_config(args.config, cfg_options(args))
    cfg.work_dir = args.work_dir or cfg.get("work_dir") or f"work_dirs/{Path(cfg.filename).stem}"
    return cfg


def add_run_options(parser: ArgumentParser, init_help: str) -> None:
    add_output(parser)
    parser.add_argument("--init", metavar="FILE", help=init_help)
    parser.add_argument(
        "--preset", choices=["cpu", "gpu", "paper"], help="default: gpu if there is one, else cpu"
    )
    parser.add_argument("--seed", type=seed, default=0)
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--iters", type=positive, help="steps, at the preset's batch size")
    length.add_argument("--minutes", type=_minutes, help="a budget that the schedule is fitted to")
    parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint")
    parser.add_argument("--gpus", type=positive, default=1, metavar="N", help="use N GPUs")
    add_cfg_options(parser)


def run_options(args: Namespace) -> "RunOptions":
    from mmselfdoc.apis.config import RunOptions

    return RunOptions(
        args.preset,
        args.init,
        args.seed,
        args.iters,
        args.minutes,
        args.resume,
        args.overwrite,
        cfg_options(args),
    )
