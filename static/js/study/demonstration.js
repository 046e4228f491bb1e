// A short loop that shows the task being done, on a pattern that appears in no trial.
import { shape } from "../dom.js";
import { text } from "./config.js";

const DOTS = [
  [62, 52],
  [84, 38],
  [90, 66],
  [68, 80],
  [208, 78],
  [232, 62],
  [250, 84],
];
const LOOPS = [
  "M58 30C84 12 112 34 108 66C104 98 70 106 52 90C40 78 40 44 58 30",
  "M190 72C200 44 246 36 264 66C280 96 244 106 216 100C196 96 186 86 190 72",
];
const CYCLE = { duration: 5500, iterations: Infinity };

function drawLoop(d, index) {
  const path = shape("path", {
    d,
    fill: "#2456d612",
    stroke: "#2456d6",
    "stroke-width": 1.5,
    pathLength: 1,
    "stroke-dasharray": 1,
  });
  if (window.matchMedia("(prefers-reduced-motion: reduce)").matches) return path;
  const [start, end] = [0.08 + 0.34 * index, 0.34 + 0.34 * index];
  const blank = { strokeDashoffset: 1, fillOpacity: 0 };
  const drawn = { strokeDashoffset: 0, fillOpacity: 1 };
  path.animate(
    [
      blank,
      { ...blank, offset: start, easing: "ease-in-out" },
      { ...drawn, fillOpacity: 0, offset: end },
      { ...drawn, offset: end + 0.04 },
      drawn,
    ],
    CYCLE,
  );
  return path;
}

export function demonstration(task) {
  const dots = shape(
    "g",
    { fill: "#111" },
    DOTS.map(([cx, cy]) => shape("circle", { cx, cy, r: 3.5 })),
  );
  const picture = shape("svg", {
    class: "demonstration",
    viewBox: "0 0 320 120",
    role: "img",
    "aria-label": text("demonstration"),
  });
  if (task !== "count") picture.append(...LOOPS.map(drawLoop), dots);
  else {
    const answer = shape(
      "text",
      { x: 160, y: 72, "text-anchor": "middle", "font-size": 34, fill: "#2456d6" },
      "2",
    );
    dots.animate({ opacity: [0, 1, 0, 0], offset: [0, 0.2, 0.35, 1], easing: "steps(1)" }, CYCLE);
    answer.animate({ opacity: [0, 1, 1], offset: [0, 0.5, 1], easing: "steps(1)" }, CYCLE);
    picture.append(dots, answer);
  }
  return picture;
}
