"""Families of randomly sampled cluster patterns, each drawn with random shapes and sizes."""

import numpy as np

from grouping import canonical
from grouping.patterns.structured import structured
from grouping.patterns.structured_shapes import (
    box,
    disc,
    evenly,
    heading,
    randomly,
    shares,
    sprinkled,
)


def between(rng, low, high):
    return int(np.exp(rng.uniform(np.log(low), np.log(high))))


def centres(rng, radii):
    """Places for discs with these radii, packed closely but without overlap."""
    placed, reach = [np.zeros(2)], radii[0]
    while len(placed) < len(radii):
        place, reach = rng.uniform(-reach, reach, 2), reach * 1.002
        room = np.linalg.norm(np.array(placed) - place, axis=1) - radii[: len(placed)]
        if room.min() > radii[len(placed)]:
            placed.append(place)
    return placed


def clouds(rng, counts, deviations, clearance, flattest=1.0):
    parts = []
    for centre, count, deviation in zip(
        centres(rng, clearance * deviations), counts, deviations, strict=True
    ):
        cloud = rng.normal(0, deviation, (count, 2)) @ [1, 1j * rng.uniform(flattest, 1)]
        cloud *= np.exp(1j * rng.uniform(0, np.pi))
        parts.append(centre + np.column_stack([cloud.real, cloud.imag]))
    return parts


def separate(rng):
    count = rng.integers(2, 9)
    sizes = between(rng, 30, 200) * rng.uniform(0.7, 1.4, count)
    return clouds(rng, sizes.astype(int), rng.uniform(0.7, 1.4, count), rng.uniform(3, 5), 0.5)


def touching(rng):
    count = rng.integers(2, 6)
    sizes = [between(rng, 50, 400)] * count
    return clouds(rng, sizes, rng.uniform(0.8, 1.2, count), rng.uniform(1.6, 2.2), 0.7)


def many(rng):
    count = rng.integers(10, 32)
    sizes = [between(rng, 40, 150)] * count
    return clouds(rng, sizes, rng.uniform(0.9, 1.1, count), rng.uniform(1.7, 2.6), 0.7)


def unbalanced(rng):
    count = rng.integers(2, 7)
    sizes = [between(rng, 25, 800) for _ in range(count)]
    return clouds(rng, sizes, np.exp(rng.uniform(0, 1.4, count)), rng.uniform(2.2, 3.5))


def elongated(rng):
    count, size = rng.integers(2, 5), between(rng, 50, 300)
    length, step = rng.uniform(3, 8), rng.uniform(5, 8)
    return [rng.normal([rng.normal(0, 2), step * i], [length, 1], (size, 2)) for i in range(count)]


def strokes(rng, paths, count, blur):
    """Either as many dots on each path, or as many to each unit of length."""
    lengths = [np.linalg.norm(np.diff(path, axis=0), axis=1).sum() for path in paths]
    counts = shares(count, np.power(lengths, rng.integers(2)).tolist())
    return [sprinkled(path, dots, rng, blur) for path, dots in zip(paths, counts, strict=True)]


def arc(start, end):
    return heading(np.linspace(start, end, 300))


def rings(rng):
    count, inner = rng.integers(2, 4), rng.uniform(0.2, 1)
    paths = [(inner + index) * arc(0, 2 * np.pi) for index in range(count)]
    return strokes(rng, paths, count * between(rng, 150, 600), rng.uniform(0.02, 0.13))


def zigzags(rng):
    corners, height = rng.integers(3, 7), rng.uniform(0.6, 1.6)
    teeth = np.column_stack([np.arange(corners), np.arange(corners) % 2 * height])
    step, count = rng.uniform(1, 1.6) * max(height, 1), rng.integers(2, 4)
    paths = [teeth + np.array([0, step * index]) for index in range(count)]
    return strokes(rng, paths, count * corners * between(rng, 12, 50), rng.uniform(0.01, 0.07))


def lines(rng):
    count = rng.integers(2, 5)
    ends = rng.uniform(0.5, 3, (count, 1, 1)) * [[-1, 0], [1, 0]] + rng.normal(
        0, 0.1, (count, 2, 2)
    )
    ends[:, :, 1] += np.arange(count)[:, None]
    return strokes(rng, list(ends), count * between(rng, 60, 250), rng.uniform(0.01, 0.1))


def moons(rng):
    paths = [arc(0, np.pi), arc(np.pi, 2 * np.pi) + np.array([1, rng.uniform(0.2, 0.5)])]
    return strokes(rng, paths, between(rng, 200, 1000), rng.uniform(0.04, 0.13))


def spirals(rng):
    count, angles = rng.integers(2, 4), np.linspace(1.5, rng.uniform(7, 11), 300)
    paths = [angles[:, None] * heading(angles + 2 * np.pi * i / count) for i in range(count)]
    return strokes(rng, paths, count * between(rng, 250, 600), rng.uniform(0.1, 0.6) / count)


def tiles(rng):
    """Uniform squares and discs that nearly touch."""
    count, size, step = rng.integers(2, 7), between(rng, 100, 400), rng.uniform(2.2, 2.7)
    places = step * np.column_stack(np.divmod(rng.permutation(9)[:count], 3))
    shapes = [disc(x, y, 1.1) if rng.integers(2) else box(x, y, 2, 2) for x, y in places]
    return [randomly(shape, int(size * rng.uniform(0.6, 1.4)), rng) for shape in shapes]


def pebbles(rng):
    """Discs that touch or almost do, with roughly even spacing, like patterns placed by hand."""
    radii = rng.uniform(3, 9, rng.integers(2, 7))
    places = centres(rng, radii + rng.uniform(-0.2, 0.6))
    shapes = [
        (disc(*place, radius), int(3 * radius**2))
        for place, radius in zip(places, radii, strict=True)
    ]
    blur = rng.uniform(0.05, 0.25)
    return [rng.normal(evenly(shape, count, rng), blur) for shape, count in shapes]


def slabs(rng):
    """Rectangles side by side across a narrow gap, thinning out in opposite directions."""
    size, thinning = between(rng, 150, 600), rng.uniform(1, 5)
    step = 1 + rng.uniform(2, 4) * np.sqrt(2 / size)
    shapes = [box(0, step * i, 2 * (-1) ** i, 1, thinning) for i in range(rng.integers(2, 4))]
    return [randomly(shape, size, rng) for shape in shapes]


def small(rng):
    count = rng.integers(2, 7)
    sizes = rng.integers(12, 50, count)
    return clouds(rng, sizes, rng.uniform(0.6, 1.5, count), rng.uniform(2.2, 3.5), 0.4)


def lone(rng):
    """One cluster, which should stay whole."""
    size = between(rng, 150, 1000)
    return [randomly(box(0, 0, 2, 1), size, rng) if rng.integers(2) else rng.normal(size=(size, 2))]


def face(rng):
    size = between(rng, 60, 300)
    eyes = [rng.normal([x, 0.35], rng.uniform(0.03, 0.08), (size // 2, 2)) for x in (-0.35, 0.35)]
    mouth = sprinkled(0.55 * arc(3.6, 5.8), size, rng, 0.03)
    return [*eyes, mouth, sprinkled(arc(0, 2 * np.pi), 3 * size, rng, rng.uniform(0.01, 0.05))]


def labelled(family, noise=0.0):
    def draw(rng):
        parts = family(rng)
        points = np.concatenate(parts)
        low, high = points.min(axis=0), points.max(axis=0)
        count, margin = int(noise * rng.uniform(0.3, 1) * len(points)), 0.1 * (high - low)
        labels = np.repeat([*range(1, len(parts) + 1), 0], [*map(len, parts), count])
        strays = rng.uniform(low - margin, high + margin, (count, 2))
        return np.concatenate([points, strays]), canonical(labels)

    return draw


def evenly_spaced(rng):
    kind = rng.choice(["blobs", "densities", "ring", "bars", "curves", "curve-in-noise"])
    pattern = structured(str(kind), between(rng, 100, 800), rng)
    return pattern.points, pattern.labels


FAMILIES = {
    "separate Gaussians": labelled(separate),
    "touching Gaussians": labelled(touching),
    "10 to 31 Gaussians": labelled(many),
    "unbalanced Gaussians": labelled(unbalanced),
    "elongated Gaussians": labelled(elongated),
    "rings": labelled(rings),
    "zigzags": labelled(zigzags),
    "lines": labelled(lines),
    "moons": labelled(moons),
    "spirals": labelled(spirals),
    "squares and discs": labelled(tiles),
    "faces": labelled(face),
    "Gaussians in noise": labelled(separate, 0.3),
    "rings in noise": labelled(rings, 0.2),
    "zigzags in noise": labelled(zigzags, 0.25),
    "lines in noise": labelled(lines, 0.25),
    "touching discs": labelled(pebbles),
    "slabs": labelled(slabs),
    "small Gaussians": labelled(small),
    "one cluster": labelled(lone),
    "evenly spaced": evenly_spaced,
}
