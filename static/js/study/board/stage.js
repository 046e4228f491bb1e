// The stimulus on screen, and the way from screen positions to its own coordinates.
import { serverMarkup, shape } from "../../dom.js";
import { text } from "../config.js";
import { isDarkened } from "../device.js";
import { clamp } from "../geometry.js";

const WHITE = "#ffffff";
const [MASK_COVER, MOST_MASK_DOTS, MASK_PIXELS] = [0.5, 4000, 800];

// Gives outlines and the cross colours that suit the field's. See marks.css.
export function tint(node, background) {
  if (background === WHITE) return;
  const field = [1, 3, 5].map((at) => Number.parseInt(background.slice(at, at + 2), 16));
  const isDark = 0.299 * field[0] + 0.587 * field[1] + 0.114 * field[2] < 128;
  const line = isDark ? [160, 190, 255] : [16, 48, 140];
  const mixed = (share) => `rgb(${field.map((value, at) => value + share * (line[at] - value))})`;
  const shares = { paper: 0, wash: 0.08, "deep-wash": 0.2, outline: 1 };
  for (const [name, share] of Object.entries(shares))
    node.style.setProperty(`--${name}`, mixed(share));
  node.style.setProperty("--cross", isDark ? WHITE : "#111");
}

export class Stage {
  // `sidePx`, if given, fixes the size of the field's longer side. Else the pattern fills the room.
  constructor({ svg, box, dots, radius, background = WHITE, attributes = {} }, sidePx) {
    Object.assign(this, { box, radius, colours: [...new Set(attributes.colour)] });
    // Black on white can be had in spite of a browser that darkens pages. Other colours cannot.
    this.isMiscoloured = isDarkened() && (background !== WHITE || this.colours.length > 0);
    this.root = serverMarkup(svg, { class: `stage field ${isDarkened() ? "darkened" : ""}` });
    this.svg = this.root.querySelector("svg");
    this.svg.setAttribute("role", "img");
    this.svg.setAttribute("aria-label", text("pattern", { total: dots.length }));
    this.pattern = this.svg.querySelector(".pattern");
    this.whole = this.view;
    tint(this.root, background);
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

  // Fresh random dots over the whole stage, in the pattern's colours. They show while it is masked.
  addMask() {
    this.isMiscoloured ||= isDarkened(); // such a browser may invert an image
    const [left, top, width, height] = this.whole;
    const inks =
      this.colours.length > 0
        ? this.colours.slice(0, 12)
        : [this.svg.querySelector(".dots").getAttribute("fill")];
    const count = Math.min(
      (MASK_COVER * width * height) / (Math.PI * this.radius ** 2),
      MOST_MASK_DOTS,
    );
    // A bitmap, since painting thousands of dots would hold the pattern on the screen meanwhile.
    const scale = MASK_PIXELS / Math.max(width, height);
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [width * scale, height * scale].map(Math.ceil);
    const pen = canvas.getContext("2d");
    for (let dot = 0; dot < count; dot++) {
      const [x, y] = [canvas.width * Math.random(), canvas.height * Math.random()];
      pen.fillStyle = inks[dot % inks.length];
      pen.beginPath();
      pen.arc(x, y, this.radius * scale, 0, 2 * Math.PI);
      pen.fill();
    }
    const place = { x: left, y: top, width, height };
    const mask = shape("image", { class: "mask", href: canvas.toDataURL(), ...place });
    this.svg.append(mask);
    mask.decode?.().catch(() => {});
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
