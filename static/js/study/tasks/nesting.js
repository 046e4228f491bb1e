// What strokes and taps do to nested groups. Any two are apart, or one holds the other.
export const MOST_LEVELS = 5;

const sets = new WeakMap();
const setOf = (group) => sets.get(group) ?? sets.set(group, new Set(group.dots)).get(group);
const bySize = (a, b) => a.dots.length - b.dots.length;

export const holds = (outer, inner) => inner.dots.every((dot) => setOf(outer).has(dot));

export const isSame = (a, b) => a.dots.length === b.dots.length && holds(a, b);

// The groups that hold a dot, the smallest first.
export const around = (groups, dot) => groups.filter((group) => setOf(group).has(dot)).sort(bySize);

export const within = (groups, outer) =>
  groups.filter((group) => group.dots.length < outer.dots.length && holds(outer, group));

// By group: one more than the highest level within it.
export function levels(groups) {
  const found = new Map();
  for (const group of [...groups].sort(bySize)) {
    const inner = within([...found.keys()], group).map((each) => found.get(each));
    found.set(group, 1 + Math.max(0, ...inner));
  }
  return found;
}

// The dots that a stroke around `inside` takes: none of a group that it cuts through.
export function catchOf(groups, inside) {
  const loop = { dots: inside };
  const isCut = (group) =>
    !holds(loop, group) && !holds(group, loop) && inside.some((dot) => setOf(group).has(dot));
  const kept = groups.filter(isCut);
  return { kept, dots: inside.filter((dot) => !kept.some((group) => setOf(group).has(dot))) };
}

// An action's `dots` are the whole group. A tap replaces the outermost one that it `joins`.
export function applied(groups, { type, dots, joins }, path) {
  const made = { dots, path };
  if (type === "remove") return groups.filter((group) => !isSame(group, made));
  const replaced = around(groups, joins).at(-1);
  // A single dot is only the start of a group.
  const others = groups.filter((group) => group !== replaced && group.dots.length > 1);
  return dots.length === 0 || others.some((group) => isSame(group, made))
    ? others
    : [...others, made];
}
