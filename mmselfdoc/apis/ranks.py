"""Joining the other processes of a distributed run."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch.distributed
from mmengine import Config
from mmengine.dist import broadcast_object_list, is_distributed, is_main_process

from mmselfdoc.core.errors import UserError
from mmselfdoc.upstream.cpu_distributed import init_dist


@contextmanager
def process_group(cfg: Config, launcher: str | None) -> Iterator[None]:
    """By default, distributed exactly when torchrun started this process."""
    cfg.launcher = launcher or ("pytorch" if "TORCHELASTIC_RUN_ID" in os.environ else "none")
    starts = cfg.launcher != "none" and not is_distributed()
    if starts:
        init_dist(cfg.launcher, **cfg.get("env_cfg", {}).get("dist_cfg", {}))
    yield
    if starts:
        torch.distributed.destroy_process_group()


@contextmanager
def refusal_shared() -> Iterator[None]:
    """If the first rank refuses in this block, all do, and none is left waiting."""
    refusal: list[str | None] = [None]
    try:
        yield
    except UserError as error:
        refusal = [str(error)]
    broadcast_object_list(refusal)
    if refusal[0]:
        raise UserError(refusal[0])


def on_first_rank[T](work: Callable[[], T]) -> T:
    """Do `work` once, and give every rank its result or its refusal."""
    result: list[Any] = [None]
    with refusal_shared():
        if is_main_process():
            result = [work()]
    broadcast_object_list(result)
    return result[0]
