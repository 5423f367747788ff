"""Loads one model's weights into another, and says how many tensors came across."""

from collections.abc import Sequence

from torch import Tensor, nn

from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.checkpoints.weights import Tensors
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.log import log
from mmselfdoc.formats.names import bare_name, class_key

# A self-supervised checkpoint holds the backbone twice, and the online copy is the one to use.
_MOMENTUM_NAMES = ("momentum", "target", "teacher", "ema")


def load_all(module: nn.Module, file: ModelFile, part: str, prefix: str | None = None) -> None:
    """Fill every tensor of `module` from the file, whatever prefix its names have there."""
    wanted = _learned_tensors(module)
    prefix = _find_prefix(wanted, file.tensors) if prefix is None else prefix.rstrip(".") + "."
    found = _fitting(wanted, file.tensors, prefix)
    if len(found) < len(wanted):
        name = next(name for name in wanted if name not in found)
        stored = file.tensors.get(prefix + name)
        cause = (
            "is missing"
            if stored is None
            else f"has shape {list(stored.shape)}, not {list(wanted[name].shape)}"
        )
        raise UserError(
            f"{file.source} does not fit the {part}: only {len(found)} of {len(wanted)} "
            f"tensors match, and {prefix}{name} {cause}."
        )
    if extra := _extra_blocks(wanted, file.tensors, prefix):
        raise UserError(f"{file.source} holds a deeper {part}: it also has {extra[0]}.")
    module.load_state_dict(found, strict=False)
    log.info(f"Loaded the {part} from {file.source}: {len(found)} of {len(wanted)} tensors")


def load_detector(detector: nn.Module, file: ModelFile, classes: Sequence[str]) -> None:
    """Load the whole backbone, and all else that fits. Rows of classes go by name."""
    load_all(detector.get_submodule("backbone"), file, "backbone")
    heads = {k: v for k, v in _learned_tensors(detector).items() if not k.startswith("backbone.")}
    found = _fitting(heads, file.tensors, "")
    kept = _old_rows(classes, file.classes)
    for name, rows_each in _class_rows(detector).items():
        new, old = heads[name], file.tensors.get(name)
        if file.classes and old is not None and old.shape[1:] == new.shape[1:]:
            has_background = len(new) > rows_each * len(classes)
            background = {len(classes): len(file.classes)} if has_background else {}
            found[name] = _move_rows(new, old, rows_each, kept | background)
    detector.load_state_dict(found, strict=False)
    if found:
        names = ", ".join(classes[row] for row in kept) or "none"
        log.info(f"Loaded the neck and heads: {len(found)} of {len(heads)}. Classes kept: {names}")


def _old_rows(classes: Sequence[str], old_classes: Sequence[str]) -> dict[int, int]:
    """For each class that the file knows, its row there. The closer spelling wins."""
    kept: dict[int, int] = {}
    for key in (bare_name, class_key):
        rows = {key(name): row for row, name in enumerate(old_classes)}
        kept |= {new: rows[key(name)] for new, name in enumerate(classes) if key(name) in rows}
    return kept


def _learned_tensors(module: nn.Module) -> Tensors:
    # BatchNorm's step counter changes no output, and many files leave it out.
    return {k: v for k, v in module.state_dict().items() if not k.endswith("num_batches_tracked")}


def _fitting(wanted: Tensors, stored: Tensors, prefix: str) -> Tensors:
    return {
        name: stored[prefix + name]
        for name, tensor in wanted.items()
        if prefix + name in stored and stored[prefix + name].shape == tensor.shape
    }


def _find_prefix(wanted: Tensors, stored: Tensors) -> str:
    first = next(iter(wanted))
    prefixes = [name.removesuffix(first) for name in stored if name.endswith(first)]

    def rank(prefix: str) -> tuple[int, bool]:
        is_online = not any(word in prefix for word in _MOMENTUM_NAMES)
        return sum(prefix + name in stored for name in wanted), is_online

    return max(prefixes, key=rank, default="")


def _extra_blocks(wanted: Tensors, stored: Tensors, prefix: str) -> list[str]:
    """Tensors inside the module's own stages that it has no place for.

    ResNet-18's tensors are a subset of ResNet-34's, so fitting alone would accept the wrong depth.
    """
    stages = tuple({f"{prefix}{name.split('.')[0]}." for name in wanted})
    return [
        name
        for name in stored
        if name.startswith(stages)
        and name.endswith(".weight")
        and name.removeprefix(prefix) not in wanted
    ]


def _class_rows(detector: nn.Module) -> dict[str, int]:
    """The tensors of the RoI heads that have rows for each class, with how many."""
    layers, buffers = {}, {}
    for name, head in detector.named_modules():
        if hasattr(head, "fc_cls"):
            layers[f"{name}.fc_cls"] = 1
        if hasattr(head, "fc_reg") and not head.reg_class_agnostic:
            layers[f"{name}.fc_reg"] = 4
        if hasattr(head, "conv_logits") and not head.class_agnostic:
            layers[f"{name}.conv_logits"] = 1
        if hasattr(head, "class_map"):
            layers[f"{name}.class_map"] = buffers[f"{name}.usual_agreement"] = 1
    kinds = ("weight", "bias")
    return buffers | {f"{name}.{kind}": rows for name, rows in layers.items() for kind in kinds}


def _move_rows(new: Tensor, old: Tensor, size: int, moves: dict[int, int]) -> Tensor:
    moved = new.clone()
    for to, source in moves.items():
        if (source + 1) * size <= len(old):
            moved[to * size : (to + 1) * size] = old[source * size : (source + 1) * size]
    return moved
