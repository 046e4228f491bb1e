// Shows a trial as its participant saw it, at the pace at which it went.
import { shape } from "./dom.js";
import { tint } from "./study/board/stage.js";
import { config } from "./study/config.js";
import { pathData } from "./study/geometry.js";

const { stimulus, strokes, actions, duration } = config;
const task = await import(config.script);
const [button, slider, clock] = ["play", "time", "clock"].map((id) => document.getElementById(id));

// Strokes stay as faint lines beneath the answer, so that what was undone can still be seen.
const paths = strokes.map(() => shape("path"));
const answer = shape("g");
document.querySelector("#replay .pattern").prepend(...paths, answer);
tint(document.querySelector(".replay-stage"), stimulus.background);
const ends = [...strokes.map((stroke) => stroke.at(-1)?.[2] ?? 0), ...actions.map(({ ms }) => ms)];
const end = Math.ceil(ends.reduce((latest, ms) => Math.max(latest, ms), duration ?? 0));
let shownActions = -1;

function show(time) {
  for (const [index, stroke] of strokes.entries()) {
    const drawn = stroke.filter(([, , ms]) => ms <= time);
    const isOver = drawn.length === stroke.length;
    paths[index].setAttribute("d", drawn.length > 0 ? pathData(drawn) + (isOver ? "Z" : "") : "");
    paths[index].setAttribute("class", isOver && actions.length > 0 ? "past" : "ink");
  }
  const done = actions.filter(({ ms }) => ms <= time);
  if (done.length !== shownActions)
    answer.replaceChildren(...(task.replay?.(stimulus, { strokes, actions: done }) ?? []));
  shownActions = done.length;
  slider.value = time;
  clock.value = `${(time / 1000).toFixed(1)} s${done.length > 0 ? `, after ${done.at(-1).type}` : ""}`;
}

let frame = null;

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  button.textContent = "Play";
}

function play() {
  const start = performance.now() - (slider.valueAsNumber < end ? slider.valueAsNumber : 0);
  const step = () => {
    const time = Math.min(performance.now() - start, end);
    show(time);
    if (time < end) frame = requestAnimationFrame(step);
    else pause();
  };
  button.textContent = "Pause";
  step();
}

if (button) {
  slider.max = end;
  button.addEventListener("click", () => (frame === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  show(end);
  // The task's module may come after the page has loaded, and until then they would do nothing.
  button.disabled = slider.disabled = false;
}
