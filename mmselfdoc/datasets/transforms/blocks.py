"""Pipeline steps for a page's blocks, and the batch that they end in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from mmcv.transforms import BaseTransform

from mmselfdoc.registry import FUNCTIONS, TRANSFORMS

Results = dict[str, Any]
MODALITIES = ("lang", "visn")
_MASKING = tuple(f"{name}_{part}" for name in MODALITIES for part in ("target", "masked"))
_PER_BLOCK = ("boxes", "lengths", "labels", *MODALITIES, *_MASKING)


@TRANSFORMS.register_module()
class SampleBlocks(BaseTransform):
    """Keeps at most `most` blocks, and first drops each with the chance `drop`."""

    def __init__(self, most: int = 50, drop: float = 0) -> None:
        self.most = most
        self.drop = drop

    def transform(self, results: Results) -> Results:
        kept = np.flatnonzero(np.random.random(len(results["boxes"])) >= self.drop)
        kept = np.sort(np.random.permutation(kept)[: self.most])
        return results | {key: results[key][kept] for key in _PER_BLOCK if key in results}


@TRANSFORMS.register_module()
class MaskBlocks(BaseTransform):
    """BERT's masking, drawn apart for each modality.

    Of the chosen blocks, `zeroed` get zeros, `replaced` get the feature of any block of the corpus,
    and the rest keep their own.
    """

    def __init__(self, share: float = 0.15, zeroed: float = 0.8, replaced: float = 0.1) -> None:
        self.share = share
        self.zeroed = zeroed
        self.replaced = replaced

    def transform(self, results: Results) -> Results:
        for name in MODALITIES:
            target = results[name]
            chosen, way = np.random.random((2, len(target)))
            masked, features = chosen < self.share, target.copy()
            features[masked & (way < self.zeroed)] = 0
            for block in np.flatnonzero(masked & (way >= 1 - self.replaced)):
                features[block] = results["draw_feature"](name)
            results |= {name: features, f"{name}_target": target, f"{name}_masked": masked}
        return results


@TRANSFORMS.register_module()
class JitterBlocks(BaseTransform):
    """Scales and shifts the page, and moves each side of each box a little on its own.

    All three are shares of the page's size.
    """

    def __init__(self, scale: float = 0.15, shift: float = 0.05, noise: float = 0.001) -> None:
        self.scale = scale
        self.shift = shift
        self.noise = noise

    def transform(self, results: Results) -> Results:
        scale, shift = np.tile(np.random.uniform(-1, 1, (2, 2)), 2)
        boxes = results["boxes"] + np.random.normal(0, self.noise, results["boxes"].shape)
        boxes = 0.5 + (boxes - 0.5) * (1 + self.scale * scale) + self.shift * shift
        return results | {"boxes": boxes.astype(np.float32)}


@FUNCTIONS.register_module()
def collate_blocks(pages: Sequence[Results]) -> dict[str, Any]:
    """Pads to the longest page, with labels of −1. `valid` is False on the padding.

    (B, N, ...): `boxes`, `lang`, `visn`, `lengths` of the texts, `labels`, `valid`, and after
    `MaskBlocks` each modality's `_target` and `_masked`.
    (B, ...): `page` and `page_label`.
    """
    counts = np.array([len(page["boxes"]) for page in pages])
    valid = np.arange(counts.max(initial=1)) < counts[:, None]
    batch = {key: np.array([page[key] for page in pages]) for key in ("page", "page_label")}
    for key in filter(pages[0].__contains__, _PER_BLOCK):
        rows = np.concatenate([page[key] for page in pages])
        batch[key] = np.full((*valid.shape, *rows.shape[1:]), -(key == "labels"), rows.dtype)
        batch[key][valid] = rows
    # Features stay in float16 until the model's scalers, so that half the bytes are moved.
    return {"inputs": {k: torch.from_numpy(v) for k, v in (batch | {"valid": valid}).items()}}
