// How groups look. Every dot is plainly inside the topmost shape at its place, which is its own
// group's, or plainly in none. The dots themselves never change: that would be a cue to group by.
import { shape } from "../../dom.js";
import {
  arc,
  clamp,
  detour,
  distance,
  links,
  passes,
  pathData,
  pointsNear,
  winding,
} from "../geometry.js";

// In dot radii.
const CLEARANCE = 2.2;
const [BLOB, SMALLEST_BLOB, LINK_WIDTH, EDGE] = [2.5, 1.5, 1.4, 0.3];

// Groups never change, so each one's figure is worked out once.
const figures = new WeakMap();

function figureOf(group, stimulus) {
  if (!figures.has(group)) figures.set(group, (group.path ? loop : band)(group, stimulus));
  return figures.get(group);
}

const gapTo = (point, others) =>
  others.reduce((least, other) => Math.min(least, distance(point, other) || least), Infinity);

// `path`, led around each of `points` that it would touch. `roomAt(point)` limits how far.
function clearOf(path, points, clearance, roomAt) {
  return points
    .filter((point) => passes(path, point, clearance))
    .reduce((led, point) => detour(led, point, Math.min(clearance, roomAt(point))), path);
}

const ring = (centre, radius, turns) => `${pathData(arc(centre, radius, 0, 2 * Math.PI * turns))}Z`;

// The stroke, off the dots. `holes` can leave out each enclosed dot that is not the group's.
function loop({ path, dots: members }, { dots, radius }) {
  const clearance = CLEARANCE * radius;
  const near = pointsNear(path, dots, 2 * clearance);
  const points = near.map((dot) => dots[dot]);
  const within = new Set(points.filter((point) => winding(path, point) !== 0));
  const sides = [points.filter((point) => !within.has(point)), [...within]];
  const roomAt = (point) => gapTo(point, sides[within.has(point) ? 0 : 1]) / 2;
  const led = clearOf([...path, path[0]], points, clearance, roomAt);

  const own = new Set(members);
  const ringSize = (dot) => Math.min(clearance, gapTo(dots[dot], points) / 2);
  const holes = new Map();
  let d = `${pathData(led)}Z`;
  for (const dot of near) {
    const turns = winding(led, dots[dot]);
    // A line exactly through a centre takes the dot, whichever side it was led around.
    if (own.has(dot) && !turns) d += ring(dots[dot], ringSize(dot), 1);
    if (!own.has(dot) && turns) holes.set(dot, () => ring(dots[dot], ringSize(dot), -turns));
  }
  return { d, holes };
}

// A blob around each tapped dot, and links between them that avoid all other dots.
function band({ dots: members }, { dots, radius }) {
  const [own, clearance] = [members.map((dot) => dots[dot]), (CLEARANCE + LINK_WIDTH / 2) * radius];
  const near = pointsNear(own, dots, 2 * BLOB * radius).map((dot) => dots[dot]);
  const others = near.filter((point) => !own.includes(point));
  const led = (link) => clearOf(link, others, clearance, (point) => gapTo(point, near) / 2);
  const blobSize = (point) => clamp(gapTo(point, others) / radius - CLEARANCE, SMALLEST_BLOB, BLOB);
  return {
    d: links(own).map(led).map(pathData).join(""),
    blobs: own.map((point) => [point, blobSize(point)]),
  };
}

// From the bottom up. A loop passes behind older ones, unless it lies in a hole of theirs.
export function stacked(groups, stimulus) {
  const drawn = groups.filter((group) => group.path);
  const liesIn = (group, older) =>
    group.dots.some((dot) => figureOf(older, stimulus).holes.has(dot));
  const lifted = drawn.filter((group, index) =>
    drawn.slice(0, index).some((older) => liesIn(group, older)),
  );
  const behind = drawn.filter((group) => !lifted.includes(group)).reverse();
  return [...behind, ...lifted, ...groups.filter((group) => !group.path)];
}

function loopShapes({ d, holes }, covered, look) {
  const open = [...holes].filter(([dot]) => !covered.has(dot)).map(([, hole]) => hole());
  return ["halo", `outline ${look}`].map((name) =>
    shape("path", { class: name, d: d + open.join("") }),
  );
}

function bandShapes({ d, blobs }, radius, look) {
  const layer = (name, inset) =>
    shape(
      "g",
      { class: name },
      shape("path", { d, "stroke-width": (LINK_WIDTH - 2 * inset) * radius }),
      blobs.map(([[cx, cy], size]) => shape("circle", { cx, cy, r: (size - inset) * radius })),
    );
  return [layer("band", 0), layer(`band inner ${look}`, EDGE)];
}

// `lookOf(group)` is "selected", "kept" or "".
export function outlines(groups, stimulus, lookOf) {
  const covered = new Set();
  const fromTheTop = stacked(groups, stimulus).reverse();
  const shapes = fromTheTop.map((group) => {
    const figure = figureOf(group, stimulus);
    const parts = group.path
      ? loopShapes(figure, covered, lookOf(group))
      : bandShapes(figure, stimulus.radius, lookOf(group));
    for (const dot of group.dots) covered.add(dot);
    return shape("g", { class: "group" }, parts);
  });
  return shapes.reverse();
}
