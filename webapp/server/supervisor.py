"""Runs named functions as child processes: restarts those that die, and stops all together."""

import gc
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from multiprocessing.process import BaseProcess

STOP_SECONDS = 20

log = logging.getLogger(__name__)


def supervise(services: Mapping[str, Callable[[], None]]) -> None:
    """Return once SIGINT, SIGTERM or SIGHUP has come, and the children have ended."""
    received: list[int] = []
    # SIGHUP comes when the terminal closes, unless `nohup` has had it ignored.
    hang_up = [] if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN else [signal.SIGHUP]
    for number in (signal.SIGINT, signal.SIGTERM, *hang_up):
        signal.signal(number, lambda number, _frame: received.append(number))
    gc.freeze()  # the children then share what is loaded, and do not pause to scan it
    children = {name: _start(name, service) for name, service in services.items()}
    while not received:
        time.sleep(0.2)
        for name, child in children.items():
            if not child.is_alive() and not received:
                log.warning("%s ended with status %s; starting it again", name, child.exitcode)
                time.sleep(1)
                children[name] = _start(name, services[name])
    for child in children.values():
        child.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children.values():
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
        child.join()


def _start(name: str, service: Callable[[], None]) -> BaseProcess:
    context = multiprocessing.get_context("fork")
    child = context.Process(target=_run_child, args=(service, os.getpid()), name=name)
    child.start()
    return child


def _run_child(service: Callable[[], None], parent: int) -> None:
    # Ctrl-C reaches every child. Those that do not handle it wait for the supervisor's SIGTERM.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    service()
