"""Model files with other settings, and a comparison of their regions."""

from copy import deepcopy

import numpy as np
import torch
from mmengine import Config
from mmengine.registry import DefaultScope

from mmselfdoc.checkpoints.model_file import ModelFile, pack_model
from mmselfdoc.registry import MODELS


def untrained(detector, path, settings, **header):
    """A model file like `detector` but for `settings`, with random weights."""
    file = ModelFile.read(detector)
    config = Config(file.config().to_dict())
    config.merge_from_dict(settings)
    torch.manual_seed(0)
    with DefaultScope.overwrite_default_scope("mmdet"):
        model = MODELS.build(deepcopy(config.model))
    for module in model.modules():
        if isinstance(module, torch.nn.Conv2d | torch.nn.Linear):
            torch.nn.init.xavier_normal_(module.weight)
        if isinstance(module, torch.nn.BatchNorm2d):
            for tensor in (module.weight, module.running_var):
                tensor.data.uniform_(0.8, 1.2)
            for tensor in (module.bias, module.running_mean):
                tensor.data.normal_(0, 0.1)
    content = pack_model(model, config.to_dict(), file.classes)
    content["mmselfdoc"] |= header
    torch.save(content, path)
    return path


def with_header(detector, path, **header):
    content = torch.load(detector, weights_only=True)
    content["mmselfdoc"] |= header
    torch.save(content, path)
    return path


def assert_same_regions(found, expected, pixels=0.05):
    """In any order, as near ties of score may swap."""
    assert len(found) == len(expected) > 0
    for region in expected:
        twin = min(
            (other for other in found if other.label == region.label),
            key=lambda other: np.abs(_numbers(other) - _numbers(region)).sum(),
        )
        np.testing.assert_allclose(twin.box, region.box, atol=pixels)
        assert abs(twin.score - region.score) < 1e-3
        assert bool(twin.polygons) == bool(region.polygons)
        if region.polygons:
            # A threshold turns rounding errors into steps of the tracing grid.
            step = max(np.subtract(region.box[2:], region.box[:2])) / 25
            np.testing.assert_allclose(_extent(twin), _extent(region), atol=pixels + step)


def _numbers(region):
    return np.array([*region.box, region.score])


def _extent(region):
    points = np.concatenate(region.polygons).reshape(-1, 2)
    return points.min(0), points.max(0)
