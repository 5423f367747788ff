"""`--gpus N`: the same command again, under torchrun."""

import logging
from collections.abc import Sequence

import torch
from torch.distributed import run
from torch.distributed.elastic.multiprocessing.api import SignalException
from torch.distributed.elastic.multiprocessing.errors import ChildFailedError

from mmselfdoc.core.errors import UserError


def run_on_each_gpu(count: int, argv: Sequence[str]) -> int:
    """Returns the exit status. With no GPU at all, the processes share the CPU."""
    if 0 < torch.cuda.device_count() < count:
        raise UserError(f"--gpus {count}, but this machine has {torch.cuda.device_count()}.")
    # The processes report their own failures.
    logging.getLogger("torch.distributed").setLevel(logging.CRITICAL)
    launch = ["--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={count}"]
    try:
        run.run(run.parse_args([*launch, "--module", "--", "mmselfdoc", *argv]))
    except ChildFailedError as error:
        status = error.get_first_failure()[1].exitcode
        return status if status > 0 else 128 - status
    except SignalException as stop:
        return 128 + stop.sigval
    return 0
