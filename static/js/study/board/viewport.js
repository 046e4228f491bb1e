// Zooming and panning a dense pattern, by its viewBox: Safari ignores CSS transforms in hit tests.
import { element } from "../../dom.js";
import { text } from "../config.js";
import { clamp } from "../geometry.js";

const MAX_ZOOM = 40;

export class Viewport {
  moving = false;

  constructor(stage) {
    this.stage = stage;
    const button = (key, sign, factor) =>
      element("button", { "aria-label": text(key), onclick: () => this.zoom(factor) }, sign);
    const move = element("button", { "aria-pressed": "false" }, text("move"));
    move.onclick = () => {
      this.moving = stage.svg.classList.toggle("moving");
      move.setAttribute("aria-pressed", this.moving);
    };
    this.tools = [button("zoom_in", "+", 1.6), button("zoom_out", "−", 1 / 1.6), move];
  }

  start() {
    const onWheel = (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
      this.zoom(Math.exp(-clamp(pixels, -150, 150) / 300), [event.clientX, event.clientY]);
    };
    this.stage.svg.addEventListener("wheel", onWheel, { passive: false });
  }

  // Keeps the screen point `around` where it is.
  zoom(factor, around = this.#centre()) {
    const { svg, view, whole } = this.stage;
    const shrink = clamp(view[2] / factor, whole[2] / MAX_ZOOM, whole[2]) / view[2];
    const { x, y } = new DOMPoint(...around).matrixTransform(svg.getScreenCTM().inverse());
    this.#setView(
      x - (x - view[0]) * shrink,
      y - (y - view[1]) * shrink,
      view[2] * shrink,
      view[3] * shrink,
    );
  }

  pan([dx, dy]) {
    const { view, scale } = this.stage;
    this.#setView(view[0] - dx / scale, view[1] - dy / scale, view[2], view[3]);
  }

  // Brings a screen point into sight.
  reveal([x, y]) {
    const { left, right, top, bottom } = this.stage.svg.getBoundingClientRect();
    if (x < left || x > right || y < top || y > bottom)
      this.pan([this.#centre()[0] - x, this.#centre()[1] - y]);
  }

  #centre() {
    const { x, y, width, height } = this.stage.svg.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  }

  #setView(x, y, width, height) {
    const [left, top, wholeWidth, wholeHeight] = this.stage.whole;
    const view = [
      clamp(x, left, left + wholeWidth - width),
      clamp(y, top, top + wholeHeight - height),
      width,
      height,
    ];
    this.stage.svg.setAttribute("viewBox", view.join(" "));
  }
}
