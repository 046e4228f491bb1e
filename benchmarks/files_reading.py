"""The table reader against pandas, each in a fresh process, from file to checked arrays."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from analysis.files.writing import write_csv

SIZES = np.repeat(np.arange(6, 22, 2), 8)  # 64 patterns

OURS_POINTS = "from analysis.files.points import read_points; read_points('points.csv')"
PANDAS_POINTS = "import pandas; pandas.read_csv('points.csv')[['x', 'y']].to_numpy()"
OURS = "from analysis.files.datasets import read_export; read_export('.')"
# What a lab's own script does: a matrix of labels for each stimulus, with no checks.
PANDAS = """
import pandas
rows = pandas.read_csv('responses.csv', dtype={'participant': str, 'stimulus': str})
for _, own in rows.groupby('stimulus'):
    own.pivot(index=['participant', 'presentation'], columns='dot', values='group').to_numpy()
"""
# A child's peak memory starts from its parent's, so a small go-between does the measuring.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def measured(*arguments, folder=None):
    """The CPU seconds and peak MiB of Python, run with these arguments."""
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    printed = subprocess.check_output(command, cwd=folder, env=environment)
    return tuple(map(float, printed.split()))


def write_data_set(folder, people, rng):
    names = np.repeat([f"random-{size}-{index}" for index, size in enumerate(SIZES)], SIZES)
    dots = np.concatenate([np.arange(size) for size in SIZES])
    x, y = rng.uniform(0, 80, (2, len(dots))).round(2)
    stimuli = pd.DataFrame({"stimulus": names, "dot": dots, "x": x, "y": y})
    write_csv(folder / "stimuli.csv", stimuli)
    write_csv(folder / "points.csv", stimuli[["x", "y"]].head(20))
    responses = {
        "participant": np.repeat([f"p{number:04}" for number in range(people)], len(dots)),
        "stimulus": np.tile(names, people),
        "presentation": 1,
        "dot": np.tile(dots, people),
        "group": rng.integers(1, 6, people * len(dots)),
    }
    write_csv(folder / "responses.csv", pd.DataFrame(responses))


def report(job, folder, ours, theirs):
    (seconds, memory), (their_seconds, their_memory) = (
        measured("-c", script, folder=folder) for script in (ours, theirs)
    )
    print(
        f"{job:<26}{seconds:7.2f} s{memory:6.0f} MiB{their_seconds:9.2f} s{their_memory:6.0f} MiB"
        f"{their_seconds / seconds:8.1f}×"
    )


def main():
    print(f"{'CPU time and peak memory':<26}{'dotlab':>19}{'pandas':>21}{'speed':>9}")
    with TemporaryDirectory() as name:
        for people in (44, 440, 4_400):
            write_data_set(Path(name), people, np.random.default_rng(people))
            report(f"{people * SIZES.sum():,} responses", name, OURS, PANDAS)
        report("20 points", name, OURS_POINTS, PANDAS_POINTS)


if __name__ == "__main__":
    main()
