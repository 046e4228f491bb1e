// The log of what was done in a trial. The answer and its history follow from it, so a log that
// was kept brings back both.
import { deviceOf } from "../device.js";

const onlyOne = (used, none) => (used.size > 1 ? "mixed" : ([...used][0] ?? none));
const setOf = (value) => new Set(value && value !== "none" ? [value] : []);

export class Record {
  #past = [];
  #future = [];

  // `apply(state, action, path)` gives the state after a task's own action.
  constructor(blank, apply, { draft, clock, changed }) {
    Object.assign(this, { blank, apply, clock, changed, state: blank });
    this.strokes = [...(draft?.strokes ?? [])];
    this.actions = [...(draft?.actions ?? [])];
    this.methods = setOf(draft?.method);
    this.devices = setOf(draft?.input_device);
    this.untrusted = draft?.untrusted_events ?? 0;
    for (const action of this.actions) this.#follow(action);
  }

  // The action that undo would take back.
  get undoable() {
    return this.#past.at(-1)?.action;
  }

  get redoable() {
    return this.#future.at(-1)?.action;
  }

  // Notes how the participant gave a stroke, a tap or a key press.
  input(method, event) {
    this.methods.add(method);
    this.devices.add(deviceOf(event));
    if (!event.isTrusted) this.untrusted += 1;
  }

  // `details` may hold the `path` of a stroke, the `dots` taken, their `role` and what a tap `joins`.
  add(type, { path, ...details } = {}) {
    const stroke = path && this.strokes.push(path) - 1;
    this.actions.push({ type, ms: this.clock(), stroke, ...details });
    this.#follow(this.actions.at(-1));
    this.changed();
  }

  fields() {
    return {
      strokes: this.strokes,
      actions: this.actions,
      undos: this.actions.filter(({ type }) => type === "undo").length,
      method: onlyOne(this.methods, "none"),
      input_device: onlyOne(this.devices, null),
      untrusted_events: this.untrusted,
    };
  }

  #follow(action) {
    if (action.type === "undo") return this.#travel(this.#past, this.#future);
    if (action.type === "redo") return this.#travel(this.#future, this.#past);
    if (action.type === "cancel") return;
    this.#past.push({ action, state: this.state });
    this.#future = [];
    this.state =
      action.type === "clear"
        ? this.blank
        : this.apply(this.state, action, this.strokes[action.stroke]);
  }

  #travel(from, to) {
    if (from.length === 0) return; // a script's log may undo more than it did
    const { action, state } = from.pop();
    to.push({ action, state: this.state });
    this.state = state;
  }
}
