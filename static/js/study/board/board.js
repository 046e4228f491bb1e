// What the drawing tasks share: pointer and keyboard input, zoom, and undo, redo and clear.
import { element } from "../../dom.js";
import { text } from "../config.js";
import { deviceOf } from "../device.js";
import { dotsInside, nearestDot } from "../geometry.js";
import { plainKey } from "../keys.js";
import { dotCursor } from "./cursor.js";
import { trackPointers } from "./pointer.js";
import { Viewport } from "./viewport.js";

const TAP_REACH_PX = { mouse: 7, pen: 10, touch: 20 };

// Not `disabled`: that would drop the focus, and the next Enter would end the trial.
export const enable = (button, isUsable) => button.setAttribute("aria-disabled", !isUsable);

// For a task in which a group can be selected: Delete removes it, and Escape lets it go.
export function selectionKey(key, board, removeButton, select) {
  if (key === "Delete" || key === "Backspace") removeButton.click();
  if (key !== "Escape") return;
  select(null);
  board.render();
}

// `task` has `stroke(path, inside)`, `take(dot, method, noteInput)`, `onKey(event)`, `render()` and
// `isBlank()`. It may have `tapAside(point)`, and `returnTo(action, isUndone)` for undo and redo.
export function drawingBoard(trial, record, task) {
  const { stage, stimulus, cue, accepts } = trial;
  const viewport = trial.zoomable ? new Viewport(stage) : null;
  let isDrawing = () => false;

  const andRender =
    (action) =>
    (...details) => {
      action(...details);
      render();
    };

  function button(key, action) {
    const made = element("button", { "aria-disabled": "true" }, text(key));
    made.addEventListener("click", (event) => {
      if (made.getAttribute("aria-disabled") === "false") andRender(action)(event);
    });
    return made;
  }

  function travel(type, action) {
    record.add(type);
    task.returnTo?.(action, type === "undo");
  }

  const undo = button("undo", () => travel("undo", record.undoable));
  const redo = button("redo", () => travel("redo", record.redoable));
  const clear = button("clear", () => record.add("clear"));

  function render() {
    enable(undo, record.undoable);
    enable(redo, record.redoable);
    enable(clear, !task.isBlank());
    task.render();
  }

  function take(dot, event) {
    const method = deviceOf(event) === "keyboard" ? "keyboard" : "tap";
    task.take(dot, method, () => record.input(method, event));
  }

  function tap(point, event) {
    const reach = Math.max(
      1.3 * stimulus.radius,
      (TAP_REACH_PX[deviceOf(event)] ?? 7) / stage.scale,
    );
    const dot = nearestDot(stimulus.dots, point, reach);
    if (dot < 0) task.tapAside?.(point);
    else if (accepts(event)) take(dot, event);
  }

  function stroke(path, event) {
    if (!accepts(event)) return;
    record.input("lasso", event);
    task.stroke(path, dotsInside(path, stimulus.dots));
  }

  function cancel(path, hasMoved) {
    record.add("cancel", { path });
    if (hasMoved) cue(text("cue_cancelled"), true);
  }

  function historyKeys(event) {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && plainKey(event);
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo).click();
  }

  function start() {
    const handlers = { stroke: andRender(stroke), tap: andRender(tap), cancel };
    isDrawing = trackPointers(trial, viewport, handlers);
    viewport?.start();
    trial.onKeys(dotCursor(trial, viewport, andRender(take)));
    trial.onKeys(historyKeys);
    trial.onKeys(task.onKey);
    if (record.undoable) task.returnTo?.(record.undoable, false);
    render();
  }

  return {
    tools: [undo, redo, clear, viewport?.tools],
    button,
    render,
    // These make up most of the task's screen.
    shared: { start, zooms: trial.zoomable, isBusy: () => isDrawing(), log: () => record.fields() },
  };
}
