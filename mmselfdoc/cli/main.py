"""Self-supervised document layout analysis: from unlabelled pages to a layout detector."""

import argparse
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from mmselfdoc import __version__
from mmselfdoc.core.errors import Stopped, UserError

# Each is a module here, with `add_arguments` and `run`. Its docstring is its help.
COMMANDS = (
    "demo",
    "fit",
    "masks",
    "check",
    "pretrain",
    "finetune",
    "evaluate",
    "predict",
    "select",
    "export",
    "blocks",
    "entities",
    "classify",
    "cluster",
    "train",
    "test",
    "doctor",
)
_RANK_VARIABLES = {"RANK", "SLURM_PROCID", "OMPI_COMM_WORLD_RANK"}
_EXIT_STATUS = "Exit status: 0 done, 1 done but some inputs were skipped, 2 refused."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="mmselfdoc", description=__doc__, epilog=_EXIT_STATUS)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"mmselfdoc.cli.{name}")
        summary = str(module.__doc__).partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _import_yapf_alone() -> None:
    """mmengine imports yapf, whose first import writes a cache that another rank may read half."""
    from filelock import FileLock

    from mmselfdoc.core.cache_folder import cache_folder

    with FileLock(cache_folder("locks") / "yapf"):
        import_module("yapf")


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    args = build_parser().parse_args(argv)
    # By default torch's idle threads spin for long, which halves its speed on a busy machine.
    os.environ.setdefault("GOMP_SPINCOUNT", "10000")
    with warnings.catch_warnings():
        if not sys.warnoptions:
            # OpenMMLab's releases use much that is deprecated, which a user cannot mend.
            warnings.simplefilter("ignore")
        try:
            if getattr(args, "gpus", 1) > 1 and "TORCHELASTIC_RUN_ID" not in os.environ:
                from mmselfdoc.apis.launch import run_on_each_gpu

                return run_on_each_gpu(args.gpus, argv)
            if getattr(args, "imports", None) or hasattr(args, "config"):
                sys.path.append(str(Path.cwd()))  # For `--import`, and a config's `custom_imports`.
            if _RANK_VARIABLES & os.environ.keys():
                _import_yapf_alone()
            return args.run(args)
        except UserError as error:
            # torch prefixes an error from a loader worker with that worker's traceback.
            print(f"error: {str(error).rpartition('UserError: ')[2].strip()}", file=sys.stderr)
            return 2
        except OSError as error:
            print(f"error: {error}", file=sys.stderr)
            return 2
        except Stopped as stop:
            print(stop, file=sys.stderr)
            return stop.exit_status
        except KeyboardInterrupt:
            return 130
