"""Which grids a pattern can be sampled on. Checking needs none of the compiled code."""

from grouping.points import Points

MAX_SAMPLES = 2_500_000
MAX_SAMPLES_TIMES_DOTS = 1_000_000_000


def check_grid(points: Points, grid: tuple[int, int]) -> None:
    """Raise ValueError unless the grid has a sample for every dot, and is of a workable size."""
    width, height = grid
    limit = min(MAX_SAMPLES, MAX_SAMPLES_TIMES_DOTS // len(points))
    if width * height > limit:
        raise ValueError(
            f"a grid for {len(points):,} dots has at most {limit:,} points, not "
            f"{width} × {height}: use a smaller grid, or none"
        )
    outside = (points < 0) | (points >= grid)
    if outside.any():
        dot = int(outside.any(axis=1).argmax())
        raise ValueError(
            f"dot {dot} at ({points[dot, 0]:g}, {points[dot, 1]:g}) is outside the "
            f"{width} × {height} grid: use a grid that covers the dots, or none"
        )
