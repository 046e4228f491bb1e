"""`dotlab analyze` in a new process, and its scoring against a loop over scikit-learn's ARI."""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

FOUR_MODELS = "--models=code,voronoi-1987,voronoi,cohesion"
ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def aside(function, *arguments):
    """In another process: a child's peak memory counts from that of the process that starts it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def make_study(folder, people):
    from benchmarks.report_data import write_study

    write_study(folder, people)


def analyze(folder, *options, **environment):
    """Wall seconds, CPU seconds and peak megabytes."""
    tables = ["--stimuli", folder / "stimuli.csv", "--responses", folder / "responses.csv"]
    command = [sys.executable, "-m", "webapp", "analyze", *tables, "--grid", "80x80"]
    start = time.perf_counter()
    process = subprocess.Popen(
        [*command, *options, "--out", folder / "report"],
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"dotlab analyze failed on {folder}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def scoring(folder):
    """CPU seconds to score one judgment against every model: ours, and by scikit-learn."""
    import numpy as np
    from sklearn.metrics import adjusted_rand_score

    import grouping
    from analysis.files.datasets import read_dataset
    from analysis.scores import Scorer

    dataset = read_dataset(folder / "stimuli.csv", folder / "responses.csv")
    pattern = max(dataset.patterns, key=lambda each: len(each.points))
    models = list(grouping.predict_many(grouping.names(), pattern.points).values())
    judged, apart = pattern.groupings.values, -1 - np.arange(len(pattern.points))

    start, scorer = time.process_time(), Scorer(models)
    ours = [scorer.groupings(labels[None])[0, :, 1] for labels in judged]
    middle, first = time.process_time(), np.where(judged[0], judged[0], apart)
    theirs = [
        max(adjusted_rand_score(first, np.where(each, each, apart)) for each in model.candidates)
        for model in models
    ]
    np.testing.assert_allclose(ours[0], theirs, atol=1e-12)
    return (middle - start) / len(judged), time.process_time() - middle


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, nargs="+", default=[44, 4_400, 10_000])
    sizes = parser.parse_args().people
    os.environ.update(ONE_CORE)
    row = "{:44} {:7.1f} {:7.1f} {:8.0f}".format
    print(
        f"{'dotlab analyze, 64 patterns, simulated':44} {'wall s':>7} {'CPU s':>7} {'peak MB':>8}"
    )
    for people in sizes:
        with TemporaryDirectory() as name:
            aside(make_study, folder := Path(name), people)
            if people == sizes[0]:
                empty = {key: str(folder / key) for key in ("NUMBA_CACHE_DIR", "MPLCONFIGDIR")}
                print(
                    row(f"{people:,} people, first run after installing", *analyze(folder, **empty))
                )
                ours, theirs = aside(scoring, folder)
            print(row(f"{people:,} people", *analyze(folder)), flush=True)
            print(row(f"{people:,} people, four models", *analyze(folder, FOUR_MODELS)), flush=True)
    print(f"\nOne judgment of 20 dots against every model: {ours * 1e3:.2f} ms;", end=" ")
    print(f"with scikit-learn's ARI {theirs * 1e3:.0f} ms, {theirs / ours:,.0f} times as long")


if __name__ == "__main__":
    main()
