// Plane geometry in stimulus coordinates. Points are [x, y, ...]. Nothing here touches the DOM.

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const isBetween = (value, a, b) => Math.min(a, b) <= value && value <= Math.max(a, b);

// How often the closed `path` winds around the point. NaN if it passes through it.
export function winding(path, [x, y]) {
  let turns = 0;
  let from = path.at(-1);
  for (const to of path) {
    const side = (to[0] - from[0]) * (y - from[1]) - (x - from[0]) * (to[1] - from[1]);
    if (side === 0 && isBetween(x, from[0], to[0]) && isBetween(y, from[1], to[1])) return NaN;
    if (from[1] <= y && y < to[1] && side > 0) turns += 1;
    else if (to[1] <= y && y < from[1] && side < 0) turns -= 1;
    from = to;
  }
  return turns;
}

export const encloses = (path, point) => winding(path, point) !== 0;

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

const ARC_STEP = Math.PI / 12;

// Points on a circle, from the angle `start` through `sweep`.
export function arc([x, y], radius, start, sweep) {
  const steps = Math.max(Math.ceil(Math.abs(sweep) / ARC_STEP), 1);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = start + (sweep * step) / steps;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

// The stretch of the line from `a` to `b` that is inside a disc, in fractions of it, or null.
function chord(a, b, centre, radius) {
  const [dx, dy, ox, oy] = [b[0] - a[0], b[1] - a[1], centre[0] - a[0], centre[1] - a[1]];
  const squared = dx * dx + dy * dy;
  const nearest = (ox * dx + oy * dy) / squared;
  const half = Math.sqrt(nearest ** 2 - (ox * ox + oy * oy - radius ** 2) / squared);
  const [enters, leaves] = [Math.max(nearest - half, 0), Math.min(nearest + half, 1)];
  return enters < leaves ? [enters, leaves] : null;
}

// Whether the open `path` comes within `radius` of the point.
export const passes = (path, point, radius) =>
  path.some((to, index) => index > 0 && chord(path[index - 1], to, point, radius));

// The open `path`, pushed out of a disc. It stays on the same side of the centre.
export function detour(path, centre, radius) {
  const outside = (point) => (distance(point, centre) < radius ? [] : [point]);
  return path.flatMap((to, index) => {
    const from = path[index - 1];
    const inside = from && chord(from, to, centre, radius);
    if (!inside) return outside(to);
    const [start, end] = inside.map((part) =>
      Math.atan2(
        from[1] + part * (to[1] - from[1]) - centre[1],
        from[0] + part * (to[0] - from[0]) - centre[0],
      ),
    );
    const sweep = ((end - start + 3 * Math.PI) % (2 * Math.PI)) - Math.PI;
    return [...arc(centre, radius, start, sweep), ...outside(to)];
  });
}

// The indices of the points within `margin` of the box around `path`.
export function pointsNear(path, points, margin) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) =>
    path.reduce(
      ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])],
      [Infinity, -Infinity],
    ),
  );
  return [...points.keys()].filter((index) => {
    const [x, y] = points[index];
    return x > left - margin && x < right + margin && y > top - margin && y < bottom + margin;
  });
}
