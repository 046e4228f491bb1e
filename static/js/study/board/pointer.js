// Turns mouse, touch and pen events alike into strokes, taps and, with a viewport, zoom and pan.
import { shape } from "../../dom.js";
import { distance, pathData } from "../geometry.js";

const TAP_SLOP_PX = { mouse: 4, pen: 6, touch: 10 };
const MIN_STEP_PX = 0.75;
const MOST_SHIFT_PX = 2;
const MAX_POINTS = 50000;

const position = (event) => [event.clientX, event.clientY];
const midpoint = ([a, b = a]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

// `on` has `stroke(path, event)`, `tap(point, event)` and `cancel(path, hasMoved)`.
// Returns a function that says whether a stroke is under way.
export function trackPointers({ stage, clock, listen }, viewport, on) {
  const ink = shape("path", { class: "ink" });
  stage.layer().append(ink);
  const dragging = new Map();
  let stroke = null;

  function extend(event) {
    const at = position(event);
    if (
      stroke.last &&
      (distance(at, stroke.last) < MIN_STEP_PX || stroke.path.length >= MAX_POINTS)
    )
      return;
    stroke.last = at;
    stroke.isTap &&= distance(at, stroke.first) <= (TAP_SLOP_PX[stroke.device] ?? 4);
    stroke.path.push([...stage.toStimulus(at), clock(event.timeStamp)]);
  }

  function release() {
    const ended = stroke;
    stroke = null;
    ink.removeAttribute("d");
    return ended;
  }

  // If the pattern is turned, resized or shifted under a stroke, the rest would go somewhere else.
  function cancelIfMoved(event) {
    if (!stroke) return;
    const shift = distance(stage.toStimulus(stroke.last), stroke.path.at(-1)) * stage.scale;
    if (shift > MOST_SHIFT_PX || event.type === "change") on.cancel(release().path, true);
  }

  function drag(event) {
    const before = [...dragging.values()];
    dragging.set(event.pointerId, position(event));
    const after = [...dragging.values()];
    viewport?.pan(midpoint(after).map((value, axis) => value - midpoint(before)[axis]));
    if (after.length === 2)
      viewport?.zoom(distance(...after) / distance(...before) || 1, midpoint(after));
  }

  function down(event) {
    // A hand that rests on the screen must not break a pen's stroke.
    if (stroke?.device === "pen" && event.pointerType === "touch") return;
    if (event.isTrusted) stage.svg.setPointerCapture(event.pointerId);
    if (stroke) {
      const { id, last, path } = release();
      on.cancel(path);
      if (event.pointerType === "touch" && id !== event.pointerId) dragging.set(id, last);
    }
    const draws = event.button === 0 && !viewport?.moving;
    if (event.pointerType === "pen") dragging.clear();
    if (!draws || dragging.size > 0) {
      if (viewport || event.pointerType === "touch") dragging.set(event.pointerId, position(event));
      return;
    }
    stroke = {
      id: event.pointerId,
      device: event.pointerType,
      first: position(event),
      path: [],
      isTap: true,
    };
    extend(event);
  }

  function move(event) {
    if (dragging.has(event.pointerId)) drag(event);
    cancelIfMoved(event);
    if (stroke?.id !== event.pointerId) return;
    // Browsers merge fast movements into one event, and hand out the parts only over HTTPS.
    const parts = event.getCoalescedEvents?.() ?? [];
    for (const part of parts.length > 0 ? parts : [event]) extend(part);
    ink.setAttribute("d", pathData(stroke.path));
  }

  function up(event) {
    dragging.delete(event.pointerId);
    cancelIfMoved(event);
    if (stroke?.id !== event.pointerId) return;
    if (event.type !== "pointerup") return on.cancel(release().path);
    extend(event);
    const { isTap, path } = release();
    if (isTap) on.tap(path[0], event);
    else on.stroke(path, event);
  }

  const prevent = (event) => event.preventDefault();
  const handlers = {
    pointerdown: down,
    pointermove: move,
    pointerup: up,
    pointercancel: up,
    lostpointercapture: up,
    contextmenu: prevent,
    // Or Chromium takes a quick stroke for a fling, and the next tap for the one that stops it.
    touchmove: prevent,
  };
  for (const [name, handler] of Object.entries(handlers)) listen(stage.svg, name, handler);
  listen(window, "resize", cancelIfMoved);
  listen(window.screen.orientation, "change", cancelIfMoved);
  stage.svg.classList.add("drawable");
  return () => stroke !== null;
}
