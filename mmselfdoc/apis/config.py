"""Loading a config, and the presets behind the commands."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from mmengine import Config

import mmselfdoc.models  # noqa: F401
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.checkpoints.resnet_shape import resnet_shape
from mmselfdoc.core.config_folder import CONFIG_FOLDER
from mmselfdoc.core.errors import UserError
from mmselfdoc.engine.optim_wrapper import has_fast_bfloat16


@dataclass(frozen=True)
class RunOptions:
    """What the training commands all take. The default preset goes by the hardware."""

    preset: str | None = None
    init: str | Path | None = None
    seed: int = 0
    iters: int | None = None
    minutes: float | None = None
    resume: bool = False
    overwrite: bool = False
    cfg_options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def chosen_preset(self) -> str:
        return self.preset or ("gpu" if torch.cuda.is_available() else "cpu")


def load_config(path: str | Path, options: Mapping[str, Any] | None = None) -> Config:
    """Read a config file, or `mmselfdoc::NAME.py`, and apply `--cfg-options`."""
    path = Path(Config._get_cfg_path(str(path), "")[0] if "::" in str(path) else path)
    if not path.is_file():
        raise UserError(f"The config {path} does not exist.")
    try:
        cfg = Config.fromfile(path)
    except Exception as error:  # A config is the user's program, and can fail in any way.
        # mmengine hides a module's own failure behind a listing of sys.path.
        shown = error.__cause__ if isinstance(error, ImportError) and error.__cause__ else error
        cause = str(shown).strip().partition("\n")[0]
        raise UserError(f"Cannot load {path}: {type(error).__name__}: {cause}") from None
    merge_options(cfg, options or {})
    return cfg


def merge_options(cfg: Config, options: Mapping[str, Any]) -> None:
    try:
        cfg.merge_from_dict(dict(options))
    except (KeyError, TypeError) as error:
        raise UserError(f"--cfg-options does not fit the config: {error}") from None


def start_from(cfg: Config, init: str | Path) -> None:
    """Initialise the backbone from a file, and a detector's other parts where it has them."""
    pretrained = dict(type="Pretrained", checkpoint=str(init))
    is_detector = "roi_head" in cfg.model or "bbox_head" in cfg.model
    cfg.model.init_cfg = pretrained if is_detector else None
    cfg.model.backbone.init_cfg = None if is_detector else pretrained


def starting_weights(model: Any) -> list[str]:
    """The files that the model and its backbone are initialised from."""
    inits = (part.get("init_cfg") or {} for part in (model, model.get("backbone") or {}))
    return [init["checkpoint"] for init in inits if "checkpoint" in init]


def preset_config(
    task: str, out: str | Path, run: RunOptions, data: Mapping[str, Any], plain: bool = False
) -> Config:
    """The config of `task` in the chosen preset, with `data` and the run's options merged in."""
    cfg = load_config(CONFIG_FOLDER / "presets" / f"{run.chosen_preset}_{task}.py", data)
    without_recipe = cfg.pop("plain", {})
    merge_options(cfg, without_recipe if plain else {})
    cfg.merge_from_dict(
        {"work_dir": str(out), "resume": run.resume, "randomness.seed": run.seed, "quiet": True}
    )
    cfg.default_hooks.progress = dict(type="ProgressHook")
    if run.iters or run.minutes:
        cfg.train_cfg.update(max_iters=run.iters, max_minutes=run.minutes, max_epochs=None)
        cfg.train_cfg.pop("min_epochs", None)
    if run.init is not None:
        file = ModelFile.read(run.init)
        if cfg.model.type == "SelfDoc":
            file.selfdoc_blocks()
            frozen = cfg.model.backbone.get("frozen", False)
            cfg.model.backbone = file.config().model.backbone | {"frozen": frozen}
        else:
            cfg.model.backbone.update(resnet_shape(file.tensors))
        start_from(cfg, run.init)
    elif cfg.model.backbone.get("frozen"):
        cfg.model.backbone.frozen = False
    merge_options(cfg, run.cfg_options)
    return cfg


def use_mixed_precision(cfg: Config) -> None:
    """`--amp`. Our configs use bfloat16 unasked, which leaves float16 for older GPUs."""
    has_bfloat16 = cfg.optim_wrapper.get("type") == "AutocastOptimWrapper" and has_fast_bfloat16()
    if torch.cuda.is_available() and not has_bfloat16:
        cfg.optim_wrapper.pop("bfloat16", None)
        cfg.optim_wrapper.update(type="AmpOptimWrapper", loss_scale="dynamic")
