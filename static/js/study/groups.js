// What strokes and taps do to a list of groups, which is never changed in place.
// A group has `dots`; a drawn one also has its `path`, and the groups that it passes `behind`.

// Returns the new list, the dots taken, and the groups that kept dots inside the stroke.
export function circle(groups, path, inside) {
  const caught = new Set(inside);
  const others = groups.filter((group) => !group.dots.every((dot) => caught.has(dot)));
  const held = new Set(others.flatMap((group) => group.dots));
  const dots = inside.filter((dot) => !held.has(dot));
  const kept = others.filter((group) => group.dots.some((dot) => caught.has(dot)));
  return {
    groups: dots.length > 0 ? [...others, { dots, path, behind: kept }] : groups,
    dots,
    kept,
  };
}

// Adds a free dot to the tapped group `open`, or takes one of its own out. Without one, starts it.
export function toggle(groups, open, dot) {
  const before = open?.dots ?? [];
  const dots = before.includes(dot) ? before.filter((other) => other !== dot) : [...before, dot];
  const changed = dots.length > 0 ? { dots } : null;
  return {
    groups: [...groups.filter((group) => group !== open), changed].filter(Boolean),
    open: changed,
  };
}
