"""A real `dotlab serve` or `dotlab worker`, in a process group of its own."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROGRAM = (sys.executable, "-m", "webapp")


def limited(limit, soft, hard):
    """The `program` of a server that starts under a resource limit, such as "NOFILE"."""
    setting = f"import resource; resource.setrlimit(resource.RLIMIT_{limit}, ({soft}, {hard}))"
    return after(setting)


def after(code):
    """The `program` of a server that first runs this Python."""
    return sys.executable, "-c", f"{code}\nfrom webapp.cli import main; main()"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition did not come true in time"
        time.sleep(0.05)
    return result


class Server:
    def __init__(self, settings, *options, command="serve", port=0, program=PROGRAM, cwd=None):
        environment = os.environ | {"DOTLAB_DATABASE_URL": settings.database_url or ""}
        arguments = [*program, command, *options]
        if not settings.database_url:
            arguments += ["--data", str(settings.data)]
        if command == "serve":
            arguments += ["--port", str(port)]
        self.folder = tempfile.TemporaryDirectory()
        self.log_file = Path(self.folder.name) / "log"
        with self.log_file.open("w") as log:
            self.process = subprocess.Popen(
                arguments, stdout=log, stderr=log, env=environment, cwd=cwd, start_new_session=True
            )
        wait_until(lambda: "is running" in self.log or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        if command == "serve":
            self.url = re.search(r"running at (\S+)", self.log)[1]

    @property
    def log(self):
        return self.log_file.read_text()

    def descendants(self):
        """The process ids below the supervisor, parents before their children."""
        table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
        parents = dict(tuple(map(int, line.split())) for line in table.splitlines())
        found = [self.process.pid]
        for parent in found:
            found.extend(pid for pid in parents if parents[pid] == parent)
        return found[1:]

    def kill(self):
        """SIGKILL for the supervisor and all its children at once."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.wait()

    def wait(self):
        """The supervisor's exit status, once its children have ended and let go of their files."""

        def all_ended():
            table = subprocess.check_output(["ps", "-A", "-o", "pgid=,stat="], text=True)
            # A zombie marked "l" still has threads.
            return not re.search(rf"^ *{self.process.pid} +([^Z ]|Z\S*l)", table, re.MULTILINE)

        status = self.process.wait()
        wait_until(all_ended)
        return status

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        if "PYTEST_CURRENT_TEST" in os.environ:
            print(self.log)  # shown when the test fails
        self.folder.cleanup()
