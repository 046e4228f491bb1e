// Plane geometry in stimulus coordinates. Points are [x, y, ...]. Nothing here touches the DOM.

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

const isBetween = (value, a, b) => Math.min(a, b) <= value && value <= Math.max(a, b);

// Whether the closed `path` winds around the point, or passes through it.
export function encloses(path, [x, y]) {
  let winding = 0;
  let from = path.at(-1);
  for (const to of path) {
    const side = (to[0] - from[0]) * (y - from[1]) - (x - from[0]) * (to[1] - from[1]);
    if (side === 0 && isBetween(x, from[0], to[0]) && isBetween(y, from[1], to[1])) return true;
    if (from[1] <= y && y < to[1] && side > 0) winding += 1;
    else if (to[1] <= y && y < from[1] && side < 0) winding -= 1;
    from = to;
  }
  return winding !== 0;
}

export function dotsInside(path, dots) {
  return [...dots.keys()].filter((index) => encloses(path, dots[index]));
}

// The index of the point with the least finite cost, or -1.
export function cheapest(points, cost) {
  let [best, least] = [-1, Infinity];
  for (const [index, point] of points.entries()) {
    const each = cost(point, index);
    if (each < least) [best, least] = [index, each];
  }
  return best;
}

export function nearestDot(dots, point, reach) {
  return cheapest(dots, (dot) => (distance(dot, point) <= reach ? distance(dot, point) : Infinity));
}

// The closest dot that lies ahead in the direction [dx, dy], preferring those straight ahead.
export function dotTowards(dots, from, [dx, dy]) {
  return cheapest(dots, ([x, y]) => {
    const ahead = (x - from[0]) * dx + (y - from[1]) * dy;
    const aside = Math.abs((x - from[0]) * dy - (y - from[1]) * dx);
    return ahead > 0 ? ahead + 2 * aside : Infinity;
  });
}

// Pairs that link each point to the nearest one before it. The first is linked to itself.
export function links(points) {
  return points.map((point, index) => [
    points[nearestDot(points.slice(0, index), point, Infinity)] ?? point,
    point,
  ]);
}

export const pathData = (path) => `M${path.map(([x, y]) => `${x} ${y}`).join("L")}`;
