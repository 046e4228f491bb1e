// Records `roles`, one for each dot, and the strokes and actions that gave them.
import { element, shape } from "../../dom.js";
import { drawingBoard } from "../board/board.js";
import { Record } from "../board/record.js";
import { text } from "../config.js";

// Each has its own size and shape of mark as well as its colour.
const MARK_SIZES = { interior: 4.6, border: 4.2, curve: 3.4, isolated: 3 };
const ROLES = Object.keys(MARK_SIZES);

export function roles(trial) {
  const { dots, radius } = trial.stimulus;
  const record = new Record(
    dots.map(() => null),
    trial.clock,
  );
  const layer = trial.stage.layer();
  let role = ROLES[0];

  const having = (wanted) => [...dots.keys()].filter((dot) => record.state[dot] === wanted);

  function mark(marked, type, path) {
    if (marked.length === 0) return record.log("cancel", { path });
    const state = [...record.state];
    for (const dot of marked) state[dot] = role;
    record.change(state, type, { path, dots: marked, role });
  }

  function marks(name) {
    const d = having(name)
      .map((dot) => `M${dots[dot].join(" ")}h0`)
      .join("");
    return shape("path", { class: `mark ${name}`, d, "stroke-width": MARK_SIZES[name] * radius });
  }

  function render() {
    layer.replaceChildren(...ROLES.map(marks));
    for (const [index, button] of palette.entries())
      button.setAttribute("aria-pressed", ROLES[index] === role);
    rest.disabled = having(null).length === 0;
  }

  function choose(name) {
    role = name;
    render();
  }

  const board = drawingBoard(trial, record, {
    stroke: (path, inside) => mark(inside, "stroke", path),
    take: (dot, method) => mark([dot], method),
    render,
  });
  const palette = ROLES.map((name) =>
    element("button", { class: `role ${name}`, onclick: () => choose(name) }, text(`role_${name}`)),
  );
  const rest = board.button("mark_rest", () => mark(having(null), "tap"));
  trial.onKeys(({ key }) => ROLES[key - 1] && choose(ROLES[key - 1]));

  return {
    tools: [palette, rest, board.tools],
    start: board.start,
    obstacle: () =>
      having(null).length > 0 ? text("cue_left", { number: having(null).length }) : null,
    answer: () => ({ roles: record.state, ...record.fields() }),
  };
}
