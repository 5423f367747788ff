"""The stages of `fit`, in order."""

import json
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mmengine import Config

from mmselfdoc.apis.checks import check_dataset
from mmselfdoc.apis.config import RunOptions, preset_config
from mmselfdoc.apis.finetune import finetune_config
from mmselfdoc.apis.fit.ledger import LEDGER_NAME, Ledger
from mmselfdoc.apis.fit.pseudo_labels import write_pseudo_labels
from mmselfdoc.apis.fit.verdict import BOXES_NAME, REPORT_NAME, judge, write_report
from mmselfdoc.apis.ranks import on_first_rank, process_group
from mmselfdoc.apis.resolve import resolve
from mmselfdoc.apis.train import METRICS_NAME, train
from mmselfdoc.checkpoints.model_file import store_threshold
from mmselfdoc.checkpoints.weights import IMAGENET, imagenet_weights, read_checkpoint
from mmselfdoc.core.atomic import atomic_write, write_text
from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.log import log
from mmselfdoc.core.output_folder import lock_output, refuse_results, remove_results
from mmselfdoc.core.page import PageRef
from mmselfdoc.core.stopwatch import Stopwatch
from mmselfdoc.engine.hooks.checkpoint import CHECKPOINTS
from mmselfdoc.formats.held_out import clear_of_validation
from mmselfdoc.formats.page_sources import Named, index_pages

DETECTOR_NAME = "detector.pth"
_PAGE_LIST, _PSEUDO_LABELS = "unlabelled_pages.json", "pseudo_labels.json"
_DEFAULT_MINUTES = {"cpu": 60.0}
_SHARES: dict[str, float] = {
    "pages": 2,
    "pretrain": 2,
    "teacher": 42,
    "control": 22,
    "all_labels": 14,
    "pseudo_labels": 4,
    "finetune": 13,
    "report": 1,
}
_RESULTS = (DETECTOR_NAME, REPORT_NAME, METRICS_NAME, LEDGER_NAME, _PAGE_LIST, _PSEUDO_LABELS)
_STAGE_FOLDERS = ("pretrain", "teacher", "finetune", "control", "all_labels")
_MOST_DOCUMENTS = 20_000
_MOST_GENERATED = 0.9


@dataclass(frozen=True)
class FitResult:
    """`metrics` are those of the kept detector, with `comparison` added."""

    model: Path
    report: Path
    metrics: dict[str, Any]
    skipped: list[PageError]


def fit(
    pages: Named,
    labels: str | Path,
    out: str | Path,
    run: RunOptions | None = None,
    *,
    val: str | Path | None = None,
    images: str | Path | None = None,
) -> FitResult:
    """Write `out/detector.pth`, `out/metrics.json` and `out/report.html`.

    `run.init` takes the place of pre-training, and `run.iters` is the steps of each stage. A key
    of `run.cfg_options` that begins with `pretrain.` or `finetune.` reaches only those stages.
    """
    with process_group(Config(), None), ExitStack() as held:
        job = _Job(pages, labels, Path(out), run or RunOptions(), val, images)
        on_first_rank(lambda: job.claim(held))
        return job.run_stages()


class _Job:
    def __init__(
        self,
        pages: Named,
        labels: str | Path,
        folder: Path,
        run: RunOptions,
        val: str | Path | None,
        images: str | Path | None,
    ) -> None:
        self.clock = Stopwatch()
        self.labels, self.folder, self.run, self.val, self.images = labels, folder, run, val, images
        self.corpus = index_pages(pages, images)
        self.control_config = self._detector_config(
            "control", self._options("finetune"), plain=True
        )
        datasets: Any = resolve(self.control_config)
        (self.train_set,), (self.val_set,) = datasets.values()

    def claim(self, held: ExitStack) -> None:
        """Every check comes before any training, and before anything is removed."""
        for dataset in (self.train_set, self.val_set):
            check_dataset(dataset)
        backbone = self.control_config.model.backbone
        if (backbone.get("init_cfg") or {}).get("checkpoint") == IMAGENET:
            read_checkpoint(imagenet_weights(backbone.depth))
        results = [*_RESULTS, *_STAGE_FOLDERS]
        if self.run.init:
            read_checkpoint(self.run.init)
            init = Path(self.run.init).resolve()
            if any(init.is_relative_to((self.folder / name).resolve()) for name in results):
                raise UserError(f"--init is a result of {self.folder}. Choose another --out.")
        held.enter_context(lock_output(self.folder))
        if self.run.resume and (self.folder / LEDGER_NAME).exists():
            return
        if self.run.overwrite:
            remove_results(self.folder, results)
        refuse_results(self.folder, results, "--resume or --overwrite")

    def run_stages(self) -> FitResult:
        run, shares = self.run, dict(_SHARES)
        if self.val:
            shares["teacher"] += shares.pop("all_labels")
        if run.init:
            del shares["pretrain"]
        inputs = {
            "pages": self.corpus.fingerprint,
            "labels": self.train_set.fingerprint + self.val_set.fingerprint,
        }
        minutes = None if run.iters else run.minutes or _DEFAULT_MINUTES.get(run.chosen_preset)
        self.ledger = ledger = Ledger(self.folder, inputs, shares, minutes, self.clock)

        init = run.init
        if ledger.once("pages", lambda: on_first_rank(self._choose_pages))["pages"] and not init:
            ledger.once("pretrain", self._pretrain)
            init = self.folder / "pretrain" / "pretrained.pth"
        ledger.once("teacher", lambda: self._teach(init))
        # Self-training goes last, from all the labels: it cements what its teacher gets wrong.
        # A job that an earlier release began has labelled its pages before the control.
        is_last = not (self.val or ledger.came_before("pseudo_labels", "control"))
        ours = "teacher" if is_last else self._self_train("teacher")
        ledger.once("control", self._control)
        metrics = on_first_rank(lambda: judge(self.folder, ours, self.val_set.labels))
        plain = metrics["comparison"]["kept"] == "control"
        best = "control" if plain else ours
        if not self.val:
            ledger.once("all_labels", lambda: self._go_on("all_labels", best, plain=plain))
            best = self._self_train("all_labels") if is_last and not plain else "all_labels"
        on_first_rank(lambda: self._publish(best, ours, metrics))

        skipped = [tuple(error) for stage in ledger.stages.values() for error in stage["skipped"]]
        errors = [PageError(*error) for error in dict.fromkeys(skipped)]
        return FitResult(self.folder / DETECTOR_NAME, self.folder / REPORT_NAME, metrics, errors)

    def _choose_pages(self) -> dict[str, Any]:
        log.info("\nChoosing unlabelled pages outside the validation documents")
        cleared = clear_of_validation(
            self.corpus,
            self.val_set.labels,
            self.ledger.timer("pages"),
            self.run.seed,
            _MOST_DOCUMENTS,
        )
        listed = [(str(ref.path.absolute()), ref.index) for ref in sorted(cleared.pages, key=str)]
        write_text(self.folder / _PAGE_LIST, json.dumps(listed))
        log.info(f"{len(listed):,} of {len(self.corpus):,} pages remain")
        return {
            "pages": len(listed),
            "by_page": cleared.by_page,
            "documents_left_out": cleared.documents_left_out,
            "skipped": [error.args for error in (*self.corpus.skipped, *cleared.skipped)],
        }

    def _unlabelled_pages(self) -> list[PageRef]:
        listed = json.loads((self.folder / _PAGE_LIST).read_text())
        return [PageRef(Path(file), index) for file, index in listed]

    def _pretrain(self) -> dict[str, Any]:
        log.info("\nPre-training")
        run = replace(self._options("pretrain"), minutes=self.ledger.minutes_for("pretrain"))
        data = {"train_dataloader.dataset.page_list": str(self.folder / _PAGE_LIST)}
        return _train(preset_config("pretrain", self.folder / "pretrain", run, data))

    def _teach(self, init: str | Path | None) -> dict[str, Any]:
        log.info("\nFine-tuning")
        minutes, shares = self.ledger.minutes_for("teacher"), self.ledger.shares
        run = replace(self._options("finetune"), init=init, minutes=minutes)
        cfg = self._detector_config("teacher", run)
        if minutes and (share := (cfg.get("generated") or {}).get("share")):
            # The generated pages get their share of the time on all labels too.
            stretch = 1 + shares.get("all_labels", 0) / shares["teacher"]
            cfg.generated.share = max(share, min(share * stretch, _MOST_GENERATED))
        return _train(cfg)

    def _self_train(self, teacher: str) -> str:
        self.ledger.once("pseudo_labels", lambda: on_first_rank(lambda: self._label(teacher)))
        self.ledger.once("finetune", lambda: self._go_on("finetune", teacher))
        return "finetune"

    def _label(self, teacher: str) -> dict[str, Any]:
        log.info("\nThe detector labels the unlabelled pages")
        file, has_time = self.folder / _PSEUDO_LABELS, self.ledger.timer("pseudo_labels")
        model, labelled = self.folder / teacher / DETECTOR_NAME, self.train_set.labels
        if teacher == "all_labels":
            labelled = self.train_set.source.with_classes(labelled.classes)
        refs = self._unlabelled_pages()
        return write_pseudo_labels(model, refs, labelled, file, has_time, self.run.seed)

    def _control(self) -> dict[str, Any]:
        log.info("\nTraining the control: ImageNet weights, and no part of our recipe")
        cfg = self.control_config
        cfg.train_cfg.max_minutes = self.ledger.minutes_for("control")
        return _train(cfg) | {"full_steps": cfg.train_cfg.max_iters}

    def _go_on(self, stage: str, earlier: str, plain: bool = False) -> dict[str, Any]:
        """Trains the detector of the `earlier` stage further."""
        log.info("\nSelf-training" if stage == "finetune" else "\nGoing on with all the labels")
        init, minutes = self.folder / earlier / DETECTOR_NAME, self.ledger.minutes_for(stage)
        run = replace(self._options("finetune"), init=init, minutes=minutes)
        cfg = self._detector_config(stage, run, plain)
        if "all_labels" in (stage, earlier):
            cfg.train_dataloader.dataset.split = None
            cfg.update(val_dataloader=None, val_cfg=None, val_evaluator=None)
        return _train(cfg)

    def _publish(self, best: str, ours: str, metrics: dict[str, Any]) -> None:
        detector = self.folder / best / DETECTOR_NAME
        with atomic_write(self.folder / DETECTOR_NAME) as copy, detector.open("rb") as original:
            shutil.copyfileobj(original, copy)
        store_threshold(self.folder / DETECTOR_NAME, metrics["best_threshold"])
        write_text(self.folder / METRICS_NAME, json.dumps(metrics, indent=2, ensure_ascii=False))
        pages = self._unlabelled_pages()
        write_report(self.folder, ours, self.val_set.labels, pages, self.ledger.stages, metrics)

    def _options(self, task: str) -> RunOptions:
        other = {"pretrain": "finetune.", "finetune": "pretrain."}[task]
        settings = {
            key.removeprefix(f"{task}."): value
            for key, value in self.run.cfg_options.items()
            if not key.startswith(other)
        }
        return replace(self.run, init=None, minutes=None, cfg_options=settings)

    def _detector_config(self, stage: str, run: RunOptions, plain: bool = False) -> Config:
        cfg = finetune_config(self.labels, self.folder / stage, run, self.val, self.images, plain)
        cfg.val_evaluator.boxes_file = str(self.folder / stage / BOXES_NAME)
        if not plain and self.ledger.stages.get("pseudo_labels", {}).get("pages"):
            cfg.train_dataloader.dataset.pseudo_labels = str(self.folder / _PSEUDO_LABELS)
        return cfg


def _train(cfg: Config) -> dict[str, Any]:
    # A stage's folder is empty, unless the job is being resumed.
    cfg.resume = any(Path(cfg.work_dir).rglob(CHECKPOINTS))
    result = train(cfg, labels_checked=True)
    return {"steps": result.steps, "skipped": [error.args for error in result.skipped]}
