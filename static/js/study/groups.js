// What strokes and taps do to a list of groups, which is never changed in place.
// A group has `dots`, and a drawn one also has its `path`.

export const groupOf = (groups, dot) => groups.find((group) => group.dots.includes(dot));

// The dots that a stroke around `inside` takes, and the groups that keep dots within it.
export function catchOf(groups, inside) {
  const caught = new Set(inside);
  const others = groups.filter((group) => !group.dots.every((dot) => caught.has(dot)));
  const held = new Set(others.flatMap((group) => group.dots));
  return {
    dots: inside.filter((dot) => !held.has(dot)),
    kept: others.filter((group) => group.dots.some((dot) => caught.has(dot))),
  };
}

// A tap adds a free dot to the group that it `joins`, or takes one of its own out.
function toggled(groups, dot, joins) {
  const open = groupOf(groups, joins);
  const before = open?.dots ?? [];
  const dots = before.includes(dot) ? before.filter((other) => other !== dot) : [...before, dot];
  return [...groups.filter((group) => group !== open), ...(dots.length > 0 ? [{ dots }] : [])];
}

// The groups after a logged action.
export function applied(groups, { type, dots, joins }, path) {
  if (type === "tap" || type === "keyboard") return toggled(groups, dots[0], joins);
  const taken = new Set(dots);
  const others = groups.filter((group) => !taken.has(group.dots[0]));
  return type === "stroke" ? [...others, { dots, path }] : others;
}
