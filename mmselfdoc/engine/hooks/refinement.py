"""Fits the refinement of boxes, which validation then uses and the model file keeps."""

from dataclasses import replace

import numpy as np
from mmengine.hooks import Hook
from mmengine.runner import Runner

from mmselfdoc.core.errors import UserError
from mmselfdoc.core.log import log
from mmselfdoc.datasets import LayoutDataset
from mmselfdoc.evaluation.layout_metric import REFINER
from mmselfdoc.formats import LabelSet
from mmselfdoc.pages import read_pages
from mmselfdoc.pseudo_layout.refinement import fit_refiner
from mmselfdoc.registry import HOOKS


@HOOKS.register_module()
class BoxRefinementHook(Hook):
    """Learns from the labels of at most `pages` training pages. It never sees the detector."""

    def __init__(self, pages: int = 40) -> None:
        self.pages = pages

    def before_run(self, runner: Runner) -> None:
        if runner._train_loop is None:
            return
        dataset = runner.train_dataloader.dataset
        if not isinstance(dataset, LayoutDataset):
            raise UserError("BoxRefinementHook needs one of mmselfdoc's labelled data sets.")
        layouts = [dataset.labels[page] for page in _varied_pages(dataset.labels, self.pages)]
        regions = {layout.ref: layout.regions for layout in layouts}
        # Training names an unreadable page when it meets it.
        pages = read_pages(list(regions), on_skip=lambda error: None)
        refiner = fit_refiner((page.image, regions[page.ref]) for page in pages)
        refiner = replace(refiner, rectangular=dataset.labels.rectangular_classes)
        runner.message_hub.update_info(REFINER, refiner.to_data())
        left = [name for name in dataset.labels.classes if name not in refiner.rules]
        exception = f", except for {', '.join(left)}" if left else ""
        log.info(f"Boxes are refined from the ink{exception}" if refiner.rules else _OFF)


_OFF = "Boxes are not refined from the ink: it would not bring them closer to these labels"


def _varied_pages(labels: LabelSet, count: int) -> list[int]:
    """Pages dealt from the classes in turn, so that rare classes have some."""
    pages, classes = labels.region_classes()
    rng = np.random.default_rng(0)
    hands = [rng.permutation(np.unique(pages[classes == c]))[:count] for c in np.unique(classes)]
    dealt = (int(hand[turn]) for turn in range(count) for hand in hands if turn < len(hand))
    return list(dict.fromkeys(dealt))[:count]
