"""Pages in, a block store out."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from mmselfdoc.blocks.build import write_store
from mmselfdoc.blocks.extractor import BlockExtractor
from mmselfdoc.blocks.settings import BlockSettings
from mmselfdoc.blocks.store import HEADER, SHARDS, BlockStore
from mmselfdoc.core.errors import UserError
from mmselfdoc.core.output_folder import lock_output, refuse_results, remove_results
from mmselfdoc.formats.task_pages import TaskPages, read_entities, read_task_pages


def make_blocks(
    pages: Sequence[str | Path],
    out: str | Path,
    settings: BlockSettings | None = None,
    *,
    labels: str | Path | None = None,
    images: str | Path | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> BlockStore:
    """The pages of `labels` get their labelled boxes as blocks, and are stored after `pages`."""
    settings = settings or BlockSettings()
    if not (pages or labels):
        raise UserError("Name PAGES, or --labels.")
    found = read_task_pages(pages, images) if pages else TaskPages([])
    if labels:
        labelled = read_entities(labels, images).pages
        taken = {page.ref.resolved() for page in labelled}
        others = [p for p in found.pages if p.ref.resolved() not in taken]
        found = replace(found, pages=others + labelled)
    with lock_output(out) as folder:
        if not (resume or overwrite):
            refuse_results(folder, [HEADER, SHARDS], "--resume or --overwrite")
        if settings.detector or settings.page_encoder:
            import_module("mmselfdoc.models")
        extractor = BlockExtractor(settings, found)
        if not resume:
            remove_results(folder, [HEADER, SHARDS])
        write_store(found, extractor, folder)
    store = BlockStore(folder)
    if not len(store):
        raise UserError(f"No page can be read. {store.skipped[0]}")
    return store
