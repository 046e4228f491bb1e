"""`voronoi`, and the 1987 stages within it, against scikit-learn's HDBSCAN, in CPU time."""

import time
import tracemalloc

import numpy as np
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

from grouping.patterns.scatter import scatter
from grouping.patterns.structured import structured
from grouping.voronoi.organisation import organise

PATTERNS = {
    "20 Gaussians": lambda n, rng: make_blobs(n, centers=20, center_box=(-40, 40), random_state=1)[
        0
    ],
    "blobs in noise": lambda n, rng: structured("blobs-in-noise", n, rng).points,
    "random rings": lambda n, rng: structured("random-rings", n, rng).points,
    "even blobs": lambda n, rng: structured("blobs", n, rng).points,
}


def ours(points, without=()):
    """Everything that a caller can ask for, the hierarchy's graph included."""
    found = organise(points, without)
    lowest = found.lowest
    return found.candidates, found.nodes, lowest.roles, lowest.contours, lowest.curves


def peer(points):
    return HDBSCAN(copy=True).fit(points)


def seconds(run, points, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.process_time()
        run(points)
        times.append(time.process_time() - start)
    return min(times)


def peak_bytes(points):
    """What Python and NumPy allocate. Qhull's own memory is not traced."""
    tracemalloc.start()
    ours(points)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def main():
    rng = np.random.default_rng(2)
    small = [scatter(20, rng) for _ in range(64)]
    each = seconds(lambda patterns: [ours(points) for points in patterns], small) / len(small)
    print(f"20 dots: {each * 1e3:.1f} ms\n")
    print(f"{'':16}{'10,000 dots':^44}{'ten times the dots: × time, × memory':^44}")
    print(
        f"{'':16}{'1987, ms':>10}{'ours, ms':>10}{'HDBSCAN, ms':>13}{'× faster':>11}"
        f"{'from 1,000':>22}{'from 10,000':>22}"
    )
    for name, draw in PATTERNS.items():
        patterns = [draw(count, rng) for count in (1_000, 10_000, 100_000)]
        times = np.array([seconds(ours, points) for points in patterns])
        peaks = np.array([peak_bytes(points) for points in patterns])
        rival = seconds(peer, patterns[1])
        published = seconds(lambda points: ours(points, ["seams"]), patterns[1])
        growth = zip(times[1:] / times[:-1], peaks[1:] / peaks[:-1], strict=True)
        print(
            f"{name:16}{published * 1e3:10.0f}{times[1] * 1e3:10.0f}"
            f"{rival * 1e3:13.0f}{rival / times[1]:11.1f}"
            + "".join(f"{slower:15.1f},{larger:6.1f}" for slower, larger in growth)
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
