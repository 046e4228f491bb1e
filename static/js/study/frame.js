// What is on the screen in a trial: progress, Help, the stage, a cue, the task's tools and Next.
import { element } from "../dom.js";
import { Stage } from "./board/stage.js";
import { pixelsPerMm } from "./calibration.js";
import { text } from "./config.js";
import { deviceOf, deviceProblem, isAllowed, pinchProblem, wrongPointer } from "./device.js";
import { askInDialog, paragraph, prose } from "./screens.js";
import { TASKS } from "./tasks/index.js";
import { ownDataControls } from "./withdrawal.js";

const CUE_MS = 3500;
const ZOOM_FROM_DOTS = 100;
const SMALLEST_ROOM_PX = 120;

export function exposureNote({ exposure_ms: most, shortest_exposure_ms: least, mask_ms: mask }) {
  const seconds = (ms) => (ms / 1000).toLocaleString(language());
  if (!most) return null;
  const times = { seconds: seconds(most), least: seconds(least), most: seconds(most) };
  return [
    paragraph(least < most ? "help_exposures" : "help_exposure", times),
    mask > 0 && paragraph("help_mask"),
  ];
}

const language = () => document.documentElement.lang;

function cueLine() {
  const line = element("p", { class: "cue", role: "status" });
  let [timer, prompt] = [];
  function cue(message, urgent = false) {
    clearTimeout(timer);
    line.textContent = message ?? prompt;
    line.classList.toggle("urgent", urgent);
    if (urgent) timer = setTimeout(cue, CUE_MS);
  }
  function setPrompt(words) {
    prompt = words;
    cue();
  }
  return { line, cue, setPrompt };
}

function showHelp(settings, zoomable) {
  const keys = [...TASKS[settings.task].help];
  if (zoomable) keys.splice(-1, 0, "help_zoom");
  if (settings.trial_questions.length > 0) keys.push("help_keys_questions");
  const controls = element(
    "div",
    { class: "stack muted small" },
    keys.map((key) => paragraph(key)),
  );
  const content = [prose(settings.instructions), exposureNote(settings), controls];
  askInDialog("help", [content, ownDataControls()], ["close"]);
}

// A button that is clicked does not take the focus, so Enter and Space keep their meanings.
function keepFocusOffButtons(event) {
  if (!event.target.closest("button")) return;
  event.preventDefault();
  if (document.activeElement.matches("button")) document.activeElement.blur();
}

export function buildFrame(settings, stimulus, { title, progress }) {
  const perMm = settings.calibrate_mm ? pixelsPerMm() : null;
  const stage = new Stage(stimulus, perMm && perMm * settings.calibrate_mm);
  const { line, cue, setPrompt } = cueLine();

  function accepts(event) {
    if (!isAllowed(deviceOf(event))) cue(wrongPointer(), true);
    return isAllowed(deviceOf(event));
  }

  const zoomable = settings.zoomable || stimulus.dots.length >= ZOOM_FROM_DOTS;
  const parts = { stage, stimulus, settings, zoomable, cue, accepts };
  const questions = stimulus.is_check ? [] : settings.trial_questions;
  const asks = questions.map((question) => (trial) => settings.asking.screen(question, trial));
  const steps = [TASKS[settings.task].screen, ...asks].filter(Boolean);
  let zooms = false;

  // Puts up the task, or one of the questions after it.
  // `trial` has the `draft` to begin from, a `clock()`, `onKeys(handler)` and `changed()`.
  function present(step, trial = {}) {
    const screen = steps[step]({ ...trial, ...parts });
    tools.replaceChildren(...[screen.tools].flat(Infinity).filter(Boolean));
    setPrompt(screen.prompt ?? text(`prompt_${settings.task}`));
    zooms = screen.zooms;
    return screen;
  }

  const help = element("button", { class: "quiet small" }, text("help"));
  help.addEventListener("click", () => showHelp(settings, zooms));
  const next = element("button", { class: "primary next", disabled: true }, text("next"));
  const room = element("div", { class: "room" }, stage.root);
  const top = element(
    "div",
    { class: "row top" },
    element("h1", { tabindex: -1 }, title),
    element("progress", { value: progress, "aria-label": title }),
    element("span", { class: "offline-note", role: "status" }, text("offline_short")),
    help,
  );
  const tools = element("div", { class: "tools" });
  const root = element("section", { class: "trial", onmousedown: keepFocusOffButtons }, [
    top,
    room,
    line,
    tools,
    next,
  ]);

  // Why the pattern cannot be shown as designed just now, if so.
  function problem() {
    const { clientWidth: width, clientHeight: height } = room;
    const fits =
      Math.min(width, height) >= SMALLEST_ROOM_PX &&
      stage.root.offsetWidth <= width &&
      stage.root.offsetHeight <= height;
    const pinched = (settings.calibrate_mm || settings.exposure_ms) && pinchProblem();
    if (stage.isMiscoloured) return text("device_colours");
    return deviceProblem() ?? (pinched || (fits ? null : text("device_room")));
  }

  const size = () => ({ ...stage.renderedSize(), pixels_per_mm: perMm });
  return { root, room, stage, present, stepCount: steps.length, help, next, cue, problem, size };
}
