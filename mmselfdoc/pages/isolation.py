"""Runs decoders in a helper process, so that a crash or a hang costs one page.

Each thread of each process starts its own helper on first use. It is a plain subprocess:
`multiprocessing` is barred in DataLoader workers and would import the user's script again.
"""

import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from mmselfdoc.core import limits
from mmselfdoc.core.errors import PageError
from mmselfdoc.core.page import PageRef

_START_SECONDS = 300  # Imports can crawl on a cluster's shared disk.
_LOST = (EOFError, ConnectionError, pickle.UnpicklingError)
_local = threading.local()


def isolated[T](function: Callable[..., T], ref: PageRef, *arguments: Any) -> T:
    """`function(ref, *arguments)` in the helper; `PageError` if that dies or hangs."""
    # A page is blamed only for the second death: the first may have come from outside.
    for _ in range(2):
        helper: Any = getattr(_local, "helper", None)
        if helper is None or helper.owner != os.getpid():
            helper = _Helper()
        # Kept only after a whole exchange, so an interrupted one cannot answer the next page.
        _local.helper = None
        try:
            error, result = helper.call(function, ref, *arguments)
        except TimeoutError:
            helper.stop()
            cause = f"decoding took longer than the limit of {limits.MAX_DECODE_SECONDS} seconds"
            raise PageError(str(ref), cause) from None
        except _LOST:
            ending = helper.ending()
            continue
        _local.helper = helper
        if error:
            raise error
        return result
    if not helper.started:
        raise RuntimeError(f"the page decoder's process did not start ({ending})")
    raise PageError(str(ref), f"it crashed the decoder ({ending})")


class _Helper:
    def __init__(self) -> None:
        self.owner = os.getpid()
        self.started = False
        self._socket, theirs = socket.socketpair()
        environment = {
            "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            # Else glibc returns each page's buffers to the system and faults them in again.
            "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
            "MALLOC_TRIM_THRESHOLD_": str(64 * 2**20),
        }
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "mmselfdoc.pages.helper_process", str(self.owner)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=os.environ | environment,
                start_new_session=True,  # Out of reach of signals to our process group.
            )
        self._replies = self._socket.makefile("rb")
        self.stop = weakref.finalize(self, _stop, self._process, self._socket, self.owner)

    def call(self, function: Callable[..., Any], *arguments: Any) -> tuple[Exception | None, Any]:
        if not self.started:
            self._socket.settimeout(_START_SECONDS)
            self.started = pickle.load(self._replies)
        self._socket.settimeout(limits.MAX_DECODE_SECONDS)
        self._socket.sendall(pickle.dumps((str(Path.cwd()), function, arguments)))
        return pickle.load(self._replies)

    def ending(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.stop()
        status = self._process.returncode
        return (signal.strsignal(-status) if status < 0 else None) or f"exit status {status}"


def _stop(process: subprocess.Popen[bytes], connection: socket.socket, owner: int) -> None:
    connection.close()
    if owner == os.getpid():  # A forked copy leaves its parent's helper alone.
        process.kill()
        process.wait()
    else:
        process.returncode = 0
