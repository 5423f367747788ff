import math
from copy import deepcopy

import pytest
import torch
from torch import nn

from mmselfdoc.apis.train import train
from mmselfdoc.engine import AutocastOptimWrapper, ForeachLARS, ShapedLR
from tests import tiny

# isort: split
from mmengine.optim import build_optim_wrapper
from mmpretrain.engine import LARS


def test_lars_equals_mmpretrain_s():
    torch.manual_seed(0)
    ours = [torch.randn(4, 3, 3, 3), torch.zeros(4), torch.randn(5), torch.randn(3), torch.randn(2)]
    ours[0] = ours[0].contiguous(memory_format=torch.channels_last)
    theirs, first = deepcopy(ours), deepcopy(ours)
    optimisers = [
        kind(
            [{"params": p[:4]}, {"params": p[4:], "lars_exclude": True}],
            lr=0.2,
            momentum=0.9,
            weight_decay=5e-4,
        )
        for kind, p in ((ForeachLARS, ours), (LARS, theirs))
    ]
    for step in range(6):
        for i in (0, 1, 2, 4):  # The third has a zero gradient, and the fourth none.
            ours[i].grad = torch.randn_like(ours[i]) * (i != 2)
            theirs[i].grad = ours[i].grad.clone()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.2 / (step + 1)
            optimiser.step()
    moves = ([now - then for now, then in zip(p, first, strict=True)] for p in (ours, theirs))
    torch.testing.assert_close(*moves, rtol=1e-4, atol=1e-6)


def rates(steps, start=0, **shape):
    optimiser = torch.optim.SGD([torch.zeros(1)], lr=2.0)
    schedule = ShapedLR(optimiser, **shape)
    schedule.seek(start, steps)
    for _ in range(start, steps):
        yield optimiser.param_groups[0]["lr"]
        optimiser.step()
        schedule.step()


def test_the_cosine_schedule():
    assert list(rates(8)) == pytest.approx([1 + math.cos(math.pi * t / 8) for t in range(8)])


def test_warm_up_and_drops_from_any_step():
    expected = [1, 2, 2, 2, 0.2, 0.2, 0.02, 0.02]
    assert list(rates(8, warmup=0.25, drops=[0.5, 0.75])) == pytest.approx(expected)
    assert list(rates(8, 5, warmup=0.25, drops=[0.5, 0.75])) == pytest.approx(expected[5:])


def test_parameters_with_equal_settings_share_a_group():
    model = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Linear(2, 2), nn.Linear(2, 2))
    model[3].requires_grad_(False)
    cfg = dict(
        constructor="GroupedOptimWrapperConstructor",
        optimizer=dict(type="SGD", lr=1, weight_decay=0.1),
        paramwise_cfg=dict(norm_decay_mult=0, bias_decay_mult=0),
    )
    groups = build_optim_wrapper(model, cfg).optimizer.param_groups
    assert sorted((g["weight_decay"], len(g["params"])) for g in groups) == [(0, 4), (0.1, 2)]


@pytest.mark.parametrize(("on", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_mixed_precision_works_on_a_cpu(on, dtype, monkeypatch):
    monkeypatch.setattr("mmselfdoc.engine.optim_wrapper.get_device", lambda: "cpu")
    layer = nn.Linear(2, 2)
    wrapper = AutocastOptimWrapper(on, optimizer=torch.optim.SGD(layer.parameters()))
    with wrapper.optim_context(layer):
        assert layer(torch.ones(2)).dtype == dtype


def test_compiling_takes_both_backbones_once_and_keeps_the_weights_names(doclaynet, tmp_path):
    from torch._dynamo.utils import counters

    plain = train(tiny.pretrain_config(doclaynet, tmp_path / "plain")).model
    hook = {"default_hooks.compile": dict(type="CompileHook", backend="eager")}
    counters.clear()
    compiled = train(tiny.pretrain_config(doclaynet, tmp_path / "compiled", **hook)).model
    assert counters["stats"]["unique_graphs"] == 2
    torch.testing.assert_close(tiny.weights(compiled), tiny.weights(plain), atol=1e-4, rtol=1e-3)
