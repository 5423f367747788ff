"""Sorting pages into kinds, without labels."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from mmselfdoc.apis.selfdoc.loading import blocks_for, outputs
from mmselfdoc.apis.train import METRICS_NAME
from mmselfdoc.checkpoints.model_file import ModelFile
from mmselfdoc.core.atomic import atomic_write, write_text
from mmselfdoc.core.errors import PageError, UserError
from mmselfdoc.core.output_folder import lock_output, refuse_results, remove_results
from mmselfdoc.core.page import PageRef
from mmselfdoc.datasets import BlockDataset
from mmselfdoc.datasets.transforms import collate_blocks
from mmselfdoc.evaluation.clustering import k_means, score_clusters
from mmselfdoc.formats.json_writing import json_bytes
from mmselfdoc.models.selfdoc.summary import PageSummary, page_means
from mmselfdoc.pages import read_pages
from mmselfdoc.visualization import contact_sheet, save_picture
from mmselfdoc.visualization.pictures import fit_within

ASSIGNMENTS, SHEETS = "clusters.jsonl", "sheets"
_RESULTS = (ASSIGNMENTS, f"{SHEETS}/cluster_*.jpg", METRICS_NAME)
_SHEET_PAGES = 15


@dataclass(frozen=True)
class ClusterResult:
    """Clusters count from 1, the largest first. `metrics` is empty if the pages have no classes."""

    clusters: dict[PageRef, int]
    metrics: dict[str, float]
    skipped: list[PageError]


def cluster(
    pages: Sequence[str | Path],
    out: str | Path,
    count: int,
    *,
    model: str | Path | None = None,
    images: str | Path | None = None,
    blocks: Mapping[str, Any] | None = None,
    seed: int = 0,
    overwrite: bool = False,
) -> ClusterResult:
    """Write each page's cluster, and a contact sheet of each cluster's most typical pages."""
    file = ModelFile.read(model) if model else None
    with lock_output(out) as folder:
        if not overwrite:
            refuse_results(folder, _RESULTS)
        dataset = blocks_for(file, pages, images, blocks, without=[folder / SHEETS])
        points = page_points(dataset, file)
        if (distinct := len(np.unique(points, axis=0))) < count:
            raise UserError(f"-k {count} is more than the {distinct:,} distinct pages.")
        found = k_means(points, count, seed)
        by_size = np.argsort(-np.bincount(found, minlength=count), kind="stable")
        numbers = 1 + np.argsort(by_size)[found]
        refs = [dataset.store[page].ref for page in dataset.pages]

        remove_results(folder, _RESULTS)
        with atomic_write(folder / ASSIGNMENTS) as lines:
            for ref, number in zip(refs, numbers.tolist(), strict=True):
                record = {"file": str(ref.path), "page": ref.index + 1, "cluster": number}
                lines.write(json_bytes(record) + b"\n")
        skipped = list(dataset.skipped())
        for number in np.unique(numbers):
            members = np.flatnonzero(numbers == number)
            typical = members[np.argsort(-points[members] @ points[members].mean(0))[:_SHEET_PAGES]]
            sheet = folder / SHEETS / f"cluster_{number:0{len(str(count))}d}.jpg"
            _save_sheet([refs[page] for page in typical], sheet, skipped)
        classes = np.array(dataset.store.column("page_class"))[dataset.pages]
        known, metrics = classes != "", {}
        if len(set(classes[known])) > 1:
            metrics = score_clusters(classes[known], numbers[known]) | {"pages": int(known.sum())}
            write_text(folder / METRICS_NAME, json.dumps(metrics, indent=2))
    return ClusterResult(dict(zip(refs, numbers.tolist(), strict=True)), metrics, skipped)


def page_points(dataset: BlockDataset, file: ModelFile | None) -> NDArray[np.float32]:
    """Each page's language and vision and, with a model, SelfDoc's output, counting alike."""
    whole_page = bool(dataset.store.encoders["page_encoder"])
    batches = (collate_blocks([dataset.get_data_info(page)]) for page in range(len(dataset)))
    means = [page_means(batch["inputs"], whole_page) for batch in batches]
    parts = [torch.cat(part) for part in zip(*means, strict=True)]
    if file:
        found = outputs(file, dataset, head=dict(type="MaskedFeatureHead"), ensemble=1)
        parts.append(torch.stack([page["embedding"] for page in found]))
    return PageSummary([part.shape[1] for part in parts]).fit(parts).numpy()


def _save_sheet(refs: list[PageRef], path: Path, skipped: list[PageError]) -> None:
    tiles = [
        (fit_within(page.image, 600, 600), page.ref.short_name)
        for ref in refs
        for page in read_pages([ref], on_skip=skipped.append)
    ]
    if tiles:  # The pages of a store may have been moved since.
        save_picture(contact_sheet(tiles), path)
