"""What the benchmarks share: a fresh server, medians, memory, and rows of figures."""

import re
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from tests.support.server import Server


@contextmanager
def fresh_server(**settings):
    with tempfile.TemporaryDirectory() as folder, Server(folder, settings) as server:
        yield server


def seconds(work, tries=3):
    def once():
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(tries))


def finished(api, playbook, input, status="succeeded"):
    run = api.run(playbook, input, wait=300)
    assert run["status"] == status, run
    return run


def megabytes_in_use(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


def peak_megabytes(server):
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 2**10
    )


def until_quiet(server):
    """What one piece of work left behind, such as an input to index, must not count against the next."""
    process = psutil.Process(server.process.pid)
    while process.cpu_percent(1.2) > 5:
        pass


def seconds_and_megabytes(server, work, tries=3):
    """The memory is what the first try adds to a server that has just started."""
    until_quiet(server)
    server.kill()
    before = peak_megabytes(server.start())
    times = [seconds(work, 1)]
    added = peak_megabytes(server) - before
    return median(times + [seconds(work, 1) for _ in range(tries - 1)]), added


def duration(time):
    return f"{time:.2f} s" if time >= 1 else f"{1000 * time:.{int(time < 0.01)}f} ms"


def row(name, *cells):
    print(f"{name:<52}" + "".join(f"{cell:>12}" for cell in cells), flush=True)
