// The frame of one trial: progress, the stage, the task's tools and the Next button.
import { element, pause } from "../dom.js";
import { Stage } from "./board/stage.js";
import { pixelsPerMm } from "./calibration.js";
import { ownDataControls } from "./closing.js";
import { text } from "./config.js";
import { expose } from "./exposure.js";
import { askInDialog, prose, show } from "./screens.js";
import { count } from "./tasks/count.js";
import { lasso } from "./tasks/lasso.js";
import { roles } from "./tasks/roles.js";

// A task takes a trial, and returns its `tools`, `start()`, `obstacle()` and `answer()`.
const TASKS = { lasso, count, roles };
// A double click must not send the next pattern back unseen.
const SETTLE_MS = 350;
const CUE_MS = 3500;

function cueLine(prompt) {
  const line = element("p", { class: "cue", role: "status" }, prompt);
  let timer;
  function cue(message, urgent = false) {
    clearTimeout(timer);
    line.textContent = message ?? prompt;
    line.classList.toggle("urgent", urgent);
    if (urgent) timer = setTimeout(cue, CUE_MS);
  }
  return { line, cue };
}

function helpButton(session) {
  const { instructions, task } = session.entry;
  const controls = { lasso: ["help_controls", "help_keys"], roles: ["help_keys"], count: [] }[task];
  const content = () => [
    prose(instructions),
    controls.map((key) => element("p", { class: "muted small" }, text(key))),
    ownDataControls(session),
  ];
  return element(
    "button",
    { class: "quiet small", onclick: () => askInDialog(text("help"), content(), "close") },
    text("help"),
  );
}

function watchHiddenTime(signal) {
  let [total, since] = [0, null];
  const onChange = () => {
    if (since !== null) total += performance.now() - since;
    since = document.hidden ? performance.now() : null;
  };
  document.addEventListener("visibilitychange", onChange, { signal });
  return () => Math.round(total);
}

function onKeys(handler, signal) {
  const unlessInDialog = (event) => document.querySelector("dialog") || handler(event);
  document.addEventListener("keydown", unlessInDialog, { signal });
}

// Resolves with the trial's body.
export async function runTrial(session, stimulus, title, progress) {
  const settings = session.entry;
  const ending = new AbortController();
  const perMm = settings.calibrate_mm ? pixelsPerMm() : null;
  const stage = new Stage(stimulus, perMm && perMm * settings.calibrate_mm);
  const { line, cue } = cueLine(text(`prompt_${settings.task}`));
  let onset = performance.now();
  const clock = (at = performance.now()) => Math.max(Math.round(at - onset), 0);
  const listen = (handler) => onKeys(handler, ending.signal);
  const task = TASKS[settings.task]({ stage, stimulus, settings, cue, clock, onKeys: listen });

  const next = element("button", { class: "primary", disabled: true }, text("next"));
  const tools = element("div", { class: "tools" }, task.tools, next);
  const heading = element("h1", { tabindex: -1 }, title);
  const bar = element("progress", { value: progress, "aria-label": title });
  const top = element("div", { class: "row" }, heading, bar, helpButton(session));
  show(element("section", { class: "trial" }, top, stage.root, line, tools));

  let exposure = { ended: Promise.resolve({}) };
  if (settings.exposure_ms) {
    tools.classList.add("waiting");
    exposure = await expose(stage.root, settings.exposure_ms);
    onset = exposure.onset;
    if (settings.task === "count") await exposure.ended;
    tools.classList.remove("waiting");
  }
  const hiddenTime = watchHiddenTime(ending.signal);
  task.start();
  if (!settings.exposure_ms) await pause(SETTLE_MS);
  next.disabled = false;
  listen((event) => {
    if (event.key !== "Enter" || event.repeat || event.target.matches("button:not(.digit), a"))
      return;
    event.preventDefault();
    next.click();
  });
  await new Promise((resolve) => {
    next.onclick = () => (task.obstacle() ? cue(task.obstacle(), true) : resolve());
  });
  ending.abort();
  const answer = { ...task.answer(), ...stage.renderedSize(), duration_ms: clock() };
  exposure.stop?.();
  return { ...answer, ...(await exposure.ended), pixels_per_mm: perMm, hidden_ms: hiddenTime() };
}
