"""What a whole process takes."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

COMMAND = (sys.executable, "-m", "mmselfdoc")
PYTHON = (sys.executable, "-W", "ignore", "-c")


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: int  # Of the largest process. It counts the caller's own memory at the fork.
    output: str


def measure(*command: object, status: int = 0) -> Usage:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output)
        _, ending, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ending)
        output.seek(0)
        text = output.read()
    if process.returncode != status:
        sys.exit(f"{text}\nExit status {process.returncode}: {process.args}")
    peak = usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)
    return Usage(seconds, usage.ru_utime + usage.ru_stime, peak, text)
