// How a group looks. The dots themselves never change: that would be a cue to group by.
import { shape } from "../../dom.js";
import { links, pathData } from "../geometry.js";

// A drawn group keeps its stroke, with a hole around each dot that stayed in another group.
function drawn({ path, spared }, { dots, radius }, state, id) {
  const outline = shape("path", { class: `outline ${state}`, d: `${pathData(path)}Z` });
  if (spared.length === 0) return outline;
  const cover = shape("path", {
    d: `${pathData(path)}Z`,
    fill: "white",
    stroke: "white",
    "stroke-width": 2 * radius,
  });
  const holes = spared.map((dot) =>
    shape("circle", { cx: dots[dot][0], cy: dots[dot][1], r: 2.4 * radius }),
  );
  outline.setAttribute("mask", `url(#${id})`);
  return [shape("mask", { id }, cover, holes), outline];
}

// A tapped group is a band that links its dots.
function tapped(group, { dots, radius }, state) {
  const d = links(group.dots.map((dot) => dots[dot]))
    .map(pathData)
    .join("");
  return [
    shape("path", { class: "band", d, "stroke-width": 5 * radius }),
    shape("path", { class: `band inner ${state}`, d, "stroke-width": 4.4 * radius }),
  ];
}

// `state` is "selected", "kept" or "".
export function outline(group, stimulus, state, number) {
  const parts = group.path
    ? drawn(group, stimulus, state, `spared-${number}`)
    : tapped(group, stimulus, state);
  return shape("g", { class: "group" }, parts);
}
