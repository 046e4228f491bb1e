// Records `roles`, one for each dot, and the strokes and actions that gave them.
import { element, shape } from "../../dom.js";
import { drawingBoard, enable } from "../board/board.js";
import { Record } from "../board/record.js";
import { text } from "../config.js";
import { CLUMPS, drawnLoop, loopTimes, visibleDuring } from "../demonstration.js";
import { deviceOf } from "../device.js";
import { isShortcut, plainKey } from "../keys.js";

// Each has its own size and shape of mark as well as its colour.
const MARK_SIZES = { interior: 4.6, border: 4.2, curve: 3.4, isolated: 3 };
const ROLES = Object.keys(MARK_SIZES);

function marks(role, points, radius) {
  const d = points.map((point) => `M${point.join(" ")}h0`).join("");
  return shape("path", { class: `mark ${role}`, d, "stroke-width": MARK_SIZES[role] * radius });
}

const allMarks = (state, { dots, radius }) =>
  ROLES.map((role) =>
    marks(
      role,
      dots.filter((_, dot) => state[dot] === role),
      radius,
    ),
  );

function applied(state, { dots, role }) {
  const marked = [...state];
  for (const dot of dots) marked[dot] = role;
  return marked;
}

export function screen(trial) {
  const { dots } = trial.stimulus;
  const unmarked = dots.map(() => null);
  const record = new Record(unmarked, applied, trial);
  const layer = trial.stage.layer();
  let role = record.undoable?.role ?? ROLES[0];

  const having = (wanted) => [...dots.keys()].filter((dot) => record.state[dot] === wanted);

  function stroke(path, inside) {
    if (inside.length === 0) record.add("cancel", { path });
    else record.add("stroke", { path, dots: inside, role });
  }

  function take(dot, method, noteInput) {
    noteInput();
    record.add(method, { dots: [dot], role });
  }

  function markRest(event) {
    const method = deviceOf(event) === "keyboard" ? "keyboard" : "tap";
    record.input(method, event);
    record.add(method, { dots: having(null), role });
  }

  function render() {
    layer.replaceChildren(...allMarks(record.state, trial.stimulus));
    for (const [index, button] of palette.entries())
      button.setAttribute("aria-pressed", ROLES[index] === role);
    enable(rest, having(null).length > 0);
  }

  function choose(name) {
    role = name;
    render();
  }

  function onKey(event) {
    const name = ROLES[plainKey(event) - 1];
    if (name && !isShortcut(event)) choose(name);
  }

  const isBlank = () => having(null).length === dots.length;
  const board = drawingBoard(trial, record, { stroke, take, onKey, render, isBlank });
  const palette = ROLES.map((name) =>
    element("button", { class: `role ${name}`, onclick: () => choose(name) }, text(`role_${name}`)),
  );
  const rest = board.button("mark_rest", markRest);

  return {
    ...board.shared,
    tools: [palette, rest, board.tools],
    obstacle: () =>
      having(null).length > 0 ? text("cue_left", { number: having(null).length }) : null,
    answer: () => ({ roles: record.state }),
  };
}

// Each loop leaves marks in its place.
export function demonstrate(dots) {
  const steps = ["border", "curve"].map((role, clump) => {
    const [, drawn] = loopTimes(clump);
    const marked = marks(role, CLUMPS[clump], 3.5);
    return [visibleDuring(drawnLoop(clump), 0, drawn), visibleDuring(marked, drawn)];
  });
  return [steps, dots];
}

export const help = ["help_centre", "help_keys_roles"];

export const replay = (stimulus, draft) =>
  allMarks(new Record([], applied, { draft }).state, stimulus);
