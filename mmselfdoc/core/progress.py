"""The progress bar of long work."""

from collections.abc import Iterable

from tqdm import tqdm


def progress[T](items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Iterate with a bar and the time left, once the work has lasted a second on a terminal."""
    return tqdm(items, description, total, leave=False, disable=None, delay=1, dynamic_ncols=True)
