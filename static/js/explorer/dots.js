// The dots on the board, and adding, moving and removing them.
import { shape } from "../dom.js";

const MOST_EDITABLE = 500;
const DRAG_PIXELS = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Dots {
  points = [];
  #geometry;
  #drag = null;

  // `onchange` is told of each edit, and whether it is finished.
  // With `whole`, dots snap to whole coordinates.
  constructor(board, layer, { frame, geometry, whole }, onchange) {
    Object.assign(this, { board, layer, frame, whole, onchange });
    this.#geometry = geometry;
    board.addEventListener("pointerdown", (event) => this.#press(event));
    board.addEventListener("pointermove", (event) => this.#move(event));
    board.addEventListener("pointerup", (event) => this.#release(event));
    board.addEventListener("pointercancel", () => this.#cancel());
    layer.addEventListener("keydown", (event) => this.#key(event));
  }

  get editable() {
    return this.points.length <= MOST_EDITABLE;
  }

  set(points) {
    this.points = [...points];
    this.#build();
    this.onchange(true);
  }

  fit(geometry) {
    this.#geometry = geometry;
    for (const index of this.points.keys()) this.#place(index);
  }

  // Colours by group, or plain ink without labels.
  paint(labels) {
    const [ink, ...palette] = this.#geometry.colours;
    for (const [index, circle] of [...this.layer.children].entries()) {
      const label = labels?.[index];
      circle.setAttribute("fill", label ? palette[(label - 1) % palette.length] : ink);
    }
  }

  hide() {
    for (const circle of this.layer.children) circle.setAttribute("fill", "transparent");
  }

  #build() {
    const attributes = (index) =>
      this.editable ? { tabindex: 0, role: "button", "aria-label": `Dot ${index + 1}` } : {};
    this.layer.replaceChildren(...this.points.map((_, at) => shape("circle", attributes(at))));
    for (const index of this.points.keys()) this.#place(index);
  }

  #place(index) {
    const { scale, shift, radius } = this.#geometry;
    const circle = this.layer.children[index];
    circle.setAttribute("cx", this.points[index][0] * scale + shift[0]);
    circle.setAttribute("cy", this.points[index][1] * scale + shift[1]);
    circle.setAttribute("r", radius);
  }

  #within(point) {
    const [low, high] = this.frame;
    return point.map((value, axis) =>
      Math.min(Math.max(this.whole ? Math.round(value) : value, low[axis]), high[axis]),
    );
  }

  #onBoard({ clientX, clientY }) {
    const { scale, shift } = this.#geometry;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.board.getScreenCTM().inverse(),
    );
    return [(x - shift[0]) / scale, (y - shift[1]) / scale];
  }

  #indexOf(target) {
    return [...this.layer.children].indexOf(target);
  }

  #press(event) {
    if (event.button !== 0 || !event.isPrimary || !this.editable) return;
    this.#drag = { index: this.#indexOf(event.target), from: event, moved: false };
    this.board.setPointerCapture(event.pointerId);
  }

  #move(event) {
    const drag = this.#drag;
    if (drag?.from.pointerId !== event.pointerId) return;
    const { clientX, clientY } = drag.from;
    drag.moved ||= Math.hypot(event.clientX - clientX, event.clientY - clientY) > DRAG_PIXELS;
    if (!drag.moved || drag.index < 0) return;
    this.points[drag.index] = this.#within(this.#onBoard(event));
    this.#place(drag.index);
    this.onchange(false);
  }

  #release(event) {
    if (this.#drag?.from.pointerId !== event.pointerId) return;
    const { index, moved } = this.#drag;
    if (moved) return this.#cancel();
    this.#drag = null;
    if (index >= 0) this.set(this.points.toSpliced(index, 1));
    else this.set([...this.points, this.#within(this.#onBoard(event))]);
  }

  // A dot stays wherever its drag ended.
  #cancel() {
    if (this.#drag?.moved && this.#drag.index >= 0) this.onchange(true);
    this.#drag = null;
  }

  #key(event) {
    const index = this.#indexOf(event.target);
    if (event.key in ARROWS) {
      const step = this.whole ? 1 : 4 / this.#geometry.scale;
      const moved = this.points[index].map((value, axis) => value + step * ARROWS[event.key][axis]);
      this.points[index] = this.#within(moved);
      this.#place(index);
      this.onchange(true);
    } else if (event.key === "Delete" || event.key === "Backspace") {
      this.set(this.points.toSpliced(index, 1));
      this.layer.children[Math.min(index, this.points.length - 1)]?.focus();
    } else return;
    event.preventDefault();
  }
}
