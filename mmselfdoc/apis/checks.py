"""What is checked before any training or scoring."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from mmselfdoc.blocks.settings import refuse_other_encoders
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.log import log
from mmselfdoc.datasets import LayoutDataset
from mmselfdoc.datasets.base import BasePageDataset
from mmselfdoc.datasets.block_datasets import BlockDataset, LabelledBlockDataset
from mmselfdoc.datasets.transforms import LayoutMaskTransform, LoadRegions
from mmselfdoc.formats import check_labels, match_classes
from mmselfdoc.pages.appearance import appearance
from mmselfdoc.pseudo_layout import refuse_useless_masks
from mmselfdoc.scoring.checks import check_scoring_labels, name_unmatched_classes, nothing_in_common

_MASKS_CHECKED = 24
_PAGES_TRIED = 400


def check_dataset(dataset: BasePageDataset) -> None:
    steps = dataset.pipeline.transforms
    if masking := next((s for s in steps if isinstance(s, LayoutMaskTransform)), None):
        _check_masks(dataset, masking)
    elif isinstance(dataset, LayoutDataset) and (
        dataset.test_mode or any(isinstance(step, LoadRegions) for step in steps)
    ):
        _check_labels(dataset)
    elif isinstance(dataset, LabelledBlockDataset) and dataset.test_mode:
        lacking = match_classes(dataset.classes, dataset.found_classes)[1]
        if len(lacking) == len(dataset.found_classes):
            raise nothing_in_common(dataset.classes, dataset.found_classes)
        if lacking:
            log.warning(f"Counted as errors, as the model lacks them: {', '.join(lacking)}")
    elif isinstance(dataset, BlockDataset) and not dataset.counts.any():
        raise UserError(f"There is nothing to learn: the pages of {dataset.sources[0]} are blank.")


def check_encoders(datasets: Sequence[BasePageDataset], sources: Sequence[str | Path]) -> None:
    """SelfDoc's weights hold only for blocks that were made as its own were."""
    blocks = [dataset for dataset in datasets if isinstance(dataset, BlockDataset)]
    for source in sources if blocks else ():
        wanted = ModelFile.read(source).selfdoc_blocks()
        for dataset in blocks:
            found = dataset.store.encoders
            refuse_other_encoders(wanted, str(source), found, f"the blocks of {dataset.sources[0]}")


def _check_labels(dataset: LayoutDataset) -> None:
    if dataset.test_mode:
        # With a split, the training side checks the whole source.
        check_scoring_labels(
            dataset.labels if dataset.split else dataset.source, bool(dataset.split)
        )
        name_unmatched_classes(dataset.labels.classes, dataset.source)
    else:
        report = check_labels(dataset.source)
        # Training names and skips a damaged page when it meets it.
        errors = [error for error in report.errors if error.kind != "unreadable_page"]
        replace(report, errors=errors).raise_on_error()
        log.info(f"{dataset.ann_file}: {report.summary()}")
    if not any(dataset.labels.counts().values()):
        raise UserError(f"The {len(dataset)} pages used of {dataset.ann_file} have no boxes.")


def _check_masks(dataset: BasePageDataset, masking: LayoutMaskTransform) -> None:
    load = dataset.pipeline.transforms[0]
    coverages: list[float] = []
    unreadable = dataset.skipped()
    pages = np.random.default_rng(0).permutation(dataset.affordable_pages(_PAGES_TRIED, seed=0))
    for page in pages[:_PAGES_TRIED].tolist():
        try:
            results = load(dataset.get_data_info(page))
        except PageError as error:
            unreadable.append(error)
            continue
        if not appearance(results["img"]).blank:
            coverages.append(float(masking(results)["layout_mask"].mean()))
        if len(coverages) == _MASKS_CHECKED:
            break
    if not coverages:
        cause = f"blank or unreadable ({unreadable[0]})" if unreadable else "blank"
        raise UserError(
            f"There is no layout to learn, as the masks are empty: the pages are {cause}."
        )
    refuse_useless_masks(coverages, masking.rule)
