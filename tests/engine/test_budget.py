import re

import pytest

import tests.faults  # noqa: F401
from mmselfdoc.apis.config import load_config
from mmselfdoc.apis.train import train
from mmselfdoc.core import stopwatch
from mmselfdoc.core.errors import Stopped
from mmselfdoc.engine import budget
from mmselfdoc.engine.loop import PageTrainLoop
from tests import tiny


def test_suspended_time_does_not_count(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(stopwatch, "_keep_ticking", lambda reference: None)
    monkeypatch.setattr(stopwatch, "monotonic", lambda: now[0])
    watch = stopwatch.Stopwatch()
    for passed in (1, 1, 3600, 1):
        now[0] += passed
        counted = watch.read()
    assert 3 <= counted < 10


def test_minutes_become_steps_that_repeat_and_resume(doclaynet, tmp_path, monkeypatch):
    def config(out, **more):
        settings = {"train_cfg.max_epochs": None, "train_cfg.max_minutes": 1000} | more
        return tiny.pretrain_config(doclaynet, tmp_path / out, **settings)

    def steps_take(seconds):
        ticks = iter(range(0, 10**9, seconds))
        monkeypatch.setattr(budget, "perf_counter", lambda: next(ticks))

    steps_take(6000)  # Nine steps of 2 pages fit, which are two whole steps of the base batch.
    first = train(config("first"))
    assert first.steps == 2
    saved = load_config(tmp_path / "first" / "config.py", {"work_dir": str(tmp_path / "again")})
    assert saved.train_cfg.max_iters == 2 and "max_minutes" not in saved.train_cfg
    tiny.assert_same_weights(first.model, train(saved).model)

    with pytest.raises(Stopped):
        train(config("parts", custom_hooks=[dict(type="SignalHook", step=3)]))
    steps_take(600)
    tiny.assert_same_weights(first.model, train(config("parts", resume=True)).model)


@pytest.mark.parametrize(("trial", "real"), [(1, 3), (4, 2)])
def test_a_run_keeps_its_time_when_the_pace_changes(doclaynet, tmp_path, monkeypatch, trial, real):
    now, rates, step = [0.0], [], PageTrainLoop.train_on

    def slow_step(loop, batch):
        rates.append(loop.runner.optim_wrapper.get_lr()["lr"][0])
        now[0] += real
        step(loop, batch)

    monkeypatch.setattr(PageTrainLoop, "train_on", slow_step)
    monkeypatch.setattr(stopwatch.Stopwatch, "read", lambda watch: now[0])
    monkeypatch.setattr(budget, "_time_a_step", lambda runner: trial)
    settings = {"train_cfg.max_epochs": None, "train_cfg.max_minutes": 1.5}
    settings["auto_scale_lr.base_batch_size"] = 2
    result = train(tiny.pretrain_config(doclaynet, tmp_path, **settings))
    assert 80 <= now[0] <= 90
    assert rates[-1] < max(rates) / 50
    assert load_config(tmp_path / "config.py").train_cfg.max_iters == result.steps == len(rates)
    assert (tmp_path / f"iter_{len(rates)}.pth").exists()


def test_the_time_left_follows_the_clock_of_the_budget(doclaynet, tmp_path, monkeypatch):
    now, step = [0.0], PageTrainLoop.train_on

    def slow_step(loop, batch):
        now[0] += 20
        step(loop, batch)

    monkeypatch.setattr(PageTrainLoop, "train_on", slow_step)
    monkeypatch.setattr(stopwatch.Stopwatch, "read", lambda watch: now[0])
    settings = {"train_cfg.max_epochs": None, "train_cfg.max_iters": 5}
    settings["auto_scale_lr.base_batch_size"] = 2
    settings["default_hooks.progress"] = dict(type="ProgressHook")
    train(tiny.pretrain_config(doclaynet, tmp_path, **settings))
    lines = re.findall(r"Step (\d) of 5, .*, (\S+) left", (tmp_path / "train.log").read_text())
    assert lines == [("2", "01:00"), ("4", "00:20")]
