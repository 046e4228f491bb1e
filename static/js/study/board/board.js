// What the drawing tasks share: pointer and keyboard input, zoom, and undo, redo and clear.
import { element } from "../../dom.js";
import { config, text } from "../config.js";
import { wrongPointer } from "../device.js";
import { dotsInside, nearestDot } from "../geometry.js";
import { dotCursor } from "./cursor.js";
import { trackPointers } from "./pointer.js";
import { Viewport } from "./viewport.js";

const ZOOM_FROM_DOTS = 100;
const TAP_REACH_PX = { mouse: 7, pen: 10, touch: 20 };

// `task` has `stroke(path, inside)`, `take(dot, method)`, `render()` and perhaps `tapAside(point)`.
export function drawingBoard(trial, record, task) {
  const { stage, stimulus, settings, clock, cue } = trial;
  const zoomable = settings.zoomable || stimulus.dots.length >= ZOOM_FROM_DOTS;
  const viewport = zoomable ? new Viewport(stage) : null;

  const andRender =
    (action) =>
    (...details) => {
      action(...details);
      render();
    };
  const button = (key, action) => element("button", { onclick: andRender(action) }, text(key));
  const undo = button("undo", () => record.undo());
  const redo = button("redo", () => record.redo());
  const clear = button("clear", () => record.change(record.blank, "clear"));

  function render() {
    undo.disabled = !record.canUndo;
    redo.disabled = !record.canRedo;
    clear.disabled = record.state === record.blank;
    task.render();
  }

  function isAllowed({ pointerType }) {
    if (config.device.pointers.includes(pointerType || "mouse")) return true;
    cue(wrongPointer(), true);
    return false;
  }

  function take(dot, event, method = "keyboard") {
    record.input(method, event);
    task.take(dot, method);
  }

  function tap(point, event) {
    const reach = Math.max(
      1.3 * stimulus.radius,
      (TAP_REACH_PX[event.pointerType] ?? 7) / stage.scale,
    );
    const dot = nearestDot(stimulus.dots, point, reach);
    if (dot < 0) task.tapAside?.(point);
    else if (isAllowed(event)) take(dot, event, "tap");
  }

  function stroke(path, event) {
    if (!isAllowed(event)) return;
    record.input("lasso", event);
    task.stroke(path, dotsInside(path, stimulus.dots));
  }

  function historyKeys(event) {
    const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo).click();
  }

  function start() {
    const cancel = (path) => record.log("cancel", { path });
    trackPointers(stage, viewport, clock, {
      stroke: andRender(stroke),
      tap: andRender(tap),
      cancel,
    });
    trial.onKeys(dotCursor(trial, viewport, andRender(take)));
    trial.onKeys(historyKeys);
    render();
  }

  return { tools: [undo, redo, clear, viewport?.tools], button, render, start };
}
