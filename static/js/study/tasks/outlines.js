// How a group looks. The dots themselves never change: that would be a cue to group by.
import { shape } from "../../dom.js";
import { links, pathData } from "../geometry.js";

const BAND_RADII = 5;

// A drawn group is its stroke. A tapped one is a band that links its dots.
function figure({ path, dots }, stimulus) {
  return path
    ? `${pathData(path)}Z`
    : links(dots.map((dot) => stimulus.dots[dot]))
        .map(pathData)
        .join("");
}

// A stroke passes behind the groups that kept their dots, so that no dot seems to be in two.
function drawn(group, stimulus, state, id) {
  const outline = shape("path", { class: `outline ${state}`, d: figure(group, stimulus) });
  if (group.behind.length === 0) return outline;
  const area = (each, colour) =>
    shape("path", {
      d: figure(each, stimulus),
      fill: colour,
      stroke: colour,
      "stroke-linecap": "round",
      "stroke-width": ((each.path ? 0 : BAND_RADII) + 1.4) * stimulus.radius,
    });
  outline.setAttribute("mask", `url(#${id})`);
  return [
    shape(
      "mask",
      { id },
      area(group, "white"),
      group.behind.map((each) => area(each, "black")),
    ),
    outline,
  ];
}

function tapped(group, stimulus, state) {
  const d = figure(group, stimulus);
  return [
    shape("path", { class: "band", d, "stroke-width": BAND_RADII * stimulus.radius }),
    shape("path", {
      class: `band inner ${state}`,
      d,
      "stroke-width": (BAND_RADII - 0.6) * stimulus.radius,
    }),
  ];
}

// `state` is "selected", "kept" or "".
export function outline(group, stimulus, state, number) {
  const parts = group.path
    ? drawn(group, stimulus, state, `behind-${number}`)
    : tapped(group, stimulus, state);
  return shape("g", { class: "group" }, parts);
}
