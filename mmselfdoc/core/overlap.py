"""Reading, computing and the caller's own work at the same time, in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor


def map_ahead[T, R](
    work: Callable[[list[T]], list[R]], items: Iterable[T], batch_size: int, workers: int
) -> Iterator[R]:
    """Apply `work` to batches of `items` on `workers` threads, while another thread reads on.

    At most `workers + 2` batches are held. An error comes after the results that precede it.
    """
    batches = _batches(items, batch_size)
    reader = ThreadPoolExecutor(1, "mmselfdoc-reader")
    pool = ThreadPoolExecutor(workers, "mmselfdoc-network")

    def start_next() -> Future[list[R]] | None:
        return pool.submit(work, batch) if (batch := next(batches, None)) else None

    try:
        pending = deque(reader.submit(start_next) for _ in range(workers + 2))
        while started := pending.popleft().result():
            yield from started.result()
            pending.append(reader.submit(start_next))
    finally:
        # Without waiting, as the source may itself be waiting for a page.
        reader.shutdown(wait=False, cancel_futures=True)
        pool.shutdown(wait=False, cancel_futures=True)


def _batches[T](items: Iterable[T], size: int) -> Iterator[list[T]]:
    batch: list[T] = []
    try:
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield batch
                batch = []
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
