// A trial's states, for undo and redo, and the log of everything that led to them.

const onlyOne = (used, none) => (used.size > 1 ? "mixed" : ([...used][0] ?? none));

export class Record {
  #past = [];
  #future = [];
  #strokes = [];
  #actions = [];
  #methods = new Set();
  #devices = new Set();
  #untrusted = 0;

  constructor(blank, clock) {
    Object.assign(this, { blank, state: blank, clock });
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  // Notes how the participant gave a stroke, a tap or a key press.
  input(method, event) {
    this.#methods.add(method);
    this.#devices.add(method === "keyboard" ? "keyboard" : event.pointerType || "mouse");
    if (!event.isTrusted) this.#untrusted += 1;
  }

  // `details` may hold the `path` of a stroke, the `dots` taken and their `role`.
  log(type, { path, ...details } = {}) {
    const stroke = path && this.#strokes.push(path) - 1;
    this.#actions.push({ type, ms: this.clock(), stroke, ...details });
  }

  change(state, type, details) {
    this.#past.push(this.state);
    this.#future = [];
    this.state = state;
    this.log(type, details);
  }

  undo() {
    this.#travel(this.#past, this.#future, "undo");
  }

  redo() {
    this.#travel(this.#future, this.#past, "redo");
  }

  fields() {
    return {
      strokes: this.#strokes,
      actions: this.#actions,
      undos: this.#actions.filter(({ type }) => type === "undo").length,
      method: onlyOne(this.#methods, "none"),
      input_device: onlyOne(this.#devices, null),
      untrusted_events: this.#untrusted,
    };
  }

  #travel(from, to, type) {
    if (from.length === 0) return;
    to.push(this.state);
    this.state = from.pop();
    this.log(type);
  }
}
