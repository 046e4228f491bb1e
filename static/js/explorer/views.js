// A view is something to slide through: `count` steps, drawn at a position from 0 to `count`.
import { serverMarkup } from "../dom.js";
import { outlines } from "./contours.js";

export function viewsOf(scene) {
  if (scene.surface) return [surfaceView(scene.surface, scene.size)];
  return scene.stages.map((stage) => framesView(stage, scene.size));
}

function placed(picture, box) {
  const svg = serverMarkup(picture).firstElementChild;
  for (const [index, name] of ["x", "y", "width", "height"].entries()) {
    svg.setAttribute(name, box[index]);
  }
  return svg;
}

function framesView({ title, caption, frames, best }, size) {
  return {
    title,
    caption,
    count: frames.length,
    best,
    start: (best ?? 0) + 0.5,
    stepOf: (labels) => frames.findIndex((frame) => `${frame.labels}` === `${labels}`),
    draw(step) {
      const { picture, box, ...facts } = frames[step];
      return { picture: placed(picture, box ?? [0, 0, ...size]), ...facts };
    },
  };
}

// Each level gets an equal stretch of the slider, however narrow its range of thresholds.
function surfaceView(surface, size) {
  const { bounds, best, order, joins } = surface;
  const bytes = Uint8Array.from(atob(surface.logs), (letter) => letter.charCodeAt(0));
  const samples = { xs: surface.xs, ys: surface.ys, values: new Float32Array(bytes.buffer) };
  const picture = placed(surface.picture, [0, 0, ...size]);
  const share = (bounds[best] - surface.threshold) / (bounds[best] - bounds[best + 1]);
  return {
    title: "Threshold",
    caption:
      "Slide right to lower the threshold. Dots in one blue region form a group. A dashed region holds the centres of fewer than two.",
    count: bounds.length - 1,
    smooth: true,
    best,
    start: best + Math.min(Math.max(share || 0, 0), 0.999999),
    stepOf(labels) {
      const joined = (_, at) => labels[order[at]] && labels[order[at]] === labels[order[at + 1]];
      const level = Math.max(0, ...joins.filter(joined));
      return `${cut(surface, level)}` === `${labels}` ? level : -1;
    },
    draw(level, within) {
      const log = bounds[level] + within * (bounds[level + 1] - bounds[level]);
      const labels = cut(surface, level);
      const paths = outlines(
        samples,
        log,
        surface.dots.filter((_, dot) => labels[dot]),
      );
      for (const [index, name] of [".region", ".unreached"].entries())
        picture.querySelector(name).setAttribute("d", paths[index]);
      return { picture, label: `Threshold ${fromLog(log)}`, labels };
    },
  };
}

// Labels at one level of a nesting: 0 for a stray, and groups in order of their first dot.
function cut({ order, joins }, level) {
  const runs = [];
  let run = [];
  for (const [at, dot] of order.entries()) {
    run.push(dot);
    runs[dot] = run;
    if (!(joins[at] <= level)) run = [];
  }
  const groups = new Set(runs.filter((members) => members.length > 1));
  const numbers = new Map([...groups].map((members, index) => [members, index + 1]));
  return runs.map((members) => numbers.get(members) ?? 0);
}

// Thresholds can be too small for a number.
function fromLog(log) {
  if (Math.abs(log) < 9) return Math.exp(log).toPrecision(4);
  const exponent = Math.floor(log / Math.LN10);
  return `${(10 ** (log / Math.LN10 - exponent)).toFixed(2)}e${exponent}`;
}
