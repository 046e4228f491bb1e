import { element } from "../static/js/dom.js";

export const help = [];
export const demonstrate = (dots) => dots;

export function screen() {
  const slider = element("input", { type: "range", max: 9, value: 0, "aria-label": "Size" });
  return {
    tools: slider,
    start: () => slider.focus(),
    obstacle: () => null,
    answer: () => ({ size: slider.valueAsNumber }),
  };
}
