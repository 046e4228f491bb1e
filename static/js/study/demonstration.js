// A short loop that shows a task being done, on a pattern that appears in no trial.
import { element, shape } from "../dom.js";
import { text } from "./config.js";

export const CLUMPS = [
  [
    [62, 52],
    [84, 38],
    [90, 66],
    [68, 80],
  ],
  [
    [208, 78],
    [230, 66],
    [252, 80],
  ],
];
const LOOPS = [
  "M58 30C84 12 112 34 108 66C104 98 70 106 52 90C40 78 40 44 58 30",
  "M190 72C200 44 246 36 264 66C280 96 244 106 216 100C196 96 186 86 190 72",
];
const CYCLE = { duration: 5500, iterations: Infinity };

// With reduced motion, the picture stays as it is made.
export function animated(node, keyframes) {
  if (!window.matchMedia("(prefers-reduced-motion: reduce)").matches)
    node.animate(keyframes, CYCLE);
  return node;
}

// Shows `node` between two fractions of the cycle.
export const visibleDuring = (node, from, until = 1) =>
  animated(node, { opacity: [0, 1, 0, 0], offset: [0, from, until, 1], easing: "steps(1)" });

// When the loop around a clump is begun and finished, in fractions of the cycle.
export const loopTimes = (clump) => [0.08 + 0.34 * clump, 0.34 + 0.34 * clump];

export function drawnLoop(clump) {
  const look = { fill: "#2456d612", stroke: "#2456d6", "stroke-width": 1.5 };
  const path = shape("path", { d: LOOPS[clump], pathLength: 1, "stroke-dasharray": 1, ...look });
  const [start, end] = loopTimes(clump);
  const blank = { strokeDashoffset: 1, fillOpacity: 0 };
  const drawn = { strokeDashoffset: 0, fillOpacity: 1 };
  return animated(path, [
    blank,
    { ...blank, offset: start, easing: "ease-in-out" },
    { ...drawn, fillOpacity: 0, offset: end },
    { ...drawn, offset: end + 0.04 },
    drawn,
  ]);
}

export function demonstration(task) {
  const dots = CLUMPS.flat().map(([cx, cy]) => shape("circle", { cx, cy, r: 3.5 }));
  const label = { role: "img", "aria-label": text("demonstration") };
  const picture = shape(
    "svg",
    { class: "demonstration", viewBox: "0 0 320 120", ...label },
    task.demonstrate(shape("g", { fill: "#111" }, dots)),
  );
  return element("div", { class: "field" }, picture);
}
