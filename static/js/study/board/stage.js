// The stimulus on screen, and the way from screen positions to its own coordinates.
import { serverMarkup, shape } from "../../dom.js";
import { text } from "../config.js";
import { isDarkened } from "../device.js";
import { clamp } from "../geometry.js";

export class Stage {
  // `sidePx`, if given, fixes the size of the field's longer side. Else the pattern fills the room.
  constructor({ svg, box, dots }, sidePx) {
    this.box = box;
    this.root = serverMarkup(svg, { class: `stage field ${isDarkened() ? "darkened" : ""}` });
    this.svg = this.root.querySelector("svg");
    this.svg.setAttribute("role", "img");
    this.svg.setAttribute("aria-label", text("pattern", { total: dots.length }));
    this.pattern = this.svg.querySelector(".pattern");
    this.whole = this.view;
    if (sidePx) {
      const scale = sidePx / Math.max(box[2], box[3]);
      this.root.classList.add("calibrated");
      this.root.style.width = `${this.whole[2] * scale}px`;
      this.root.style.height = `${this.whole[3] * scale}px`;
    }
  }

  get view() {
    return this.svg.getAttribute("viewBox").split(/[ ,]+/).map(Number);
  }

  // Screen pixels per stimulus unit.
  get scale() {
    const { a, b } = this.pattern.getScreenCTM();
    return Math.hypot(a, b);
  }

  // A new layer beneath the dots.
  layer() {
    const layer = shape("g");
    this.pattern.querySelector(".dots").before(layer);
    return layer;
  }

  // Asked afresh for every event, so that scrolling, resizing and zooming cannot displace a stroke.
  // It stops at the stage's edge, beyond which a zoomed pattern has dots that cannot be seen.
  toStimulus([screenX, screenY]) {
    const { left, right, top, bottom } = this.svg.getBoundingClientRect();
    const seen = new DOMPoint(clamp(screenX, left, right), clamp(screenY, top, bottom));
    const { x, y } = seen.matrixTransform(this.pattern.getScreenCTM().inverse());
    const places = clamp(Math.ceil(Math.log10(this.scale)) + 1, 0, 100);
    return [Number(x.toFixed(places)), Number(y.toFixed(places))];
  }

  toScreen(points) {
    const matrix = this.pattern.getScreenCTM();
    return points.map(([x, y]) => [
      matrix.a * x + matrix.c * y + matrix.e,
      matrix.b * x + matrix.d * y + matrix.f,
    ]);
  }

  // The size of the whole field before any zooming in.
  renderedSize() {
    const scale = (this.scale * this.view[2]) / this.whole[2];
    const [rendered_width, rendered_height] = this.box
      .slice(2)
      .map((side) => Math.round(side * scale * 10) / 10);
    return { rendered_width, rendered_height, pixel_ratio: window.devicePixelRatio };
  }
}
