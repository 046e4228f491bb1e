// One go at a trial, from its appearance until Next or until something breaks it off.
import { pause } from "../dom.js";
import { pixelsPerMm } from "./calibration.js";
import { Exposure } from "./exposure.js";
import { buildFrame } from "./frame.js";
import { SETTLE_MS, show } from "./screens.js";

// Milliseconds since the dots appeared, and how many of them the tab was hidden, reloads included.
function stopwatch(draft) {
  let onset = performance.now() - (draft?.duration_ms ?? 0);
  let [hidden, hiddenSince] = [draft?.hidden_ms ?? 0, null];
  function look() {
    if (hiddenSince !== null) hidden += performance.now() - hiddenSince;
    hiddenSince = document.hidden ? performance.now() : null;
  }
  const clock = (at = performance.now()) => Math.max(Math.round(at - onset), 0);
  return {
    clock,
    look,
    restart(at) {
      [onset, hidden] = [at, 0];
    },
    times() {
      look();
      return { duration_ms: clock(), hidden_ms: Math.round(hidden) };
    },
  };
}

const isEnter = (event) =>
  event.key === "Enter" && !(event.repeat || event.isComposing || event.target.matches("button"));

// `slot` has the trial's `draft`, if it was begun before, and `keep(draft)`.
// Resolves with the trial's `body` if it is over, and else with any `problem` of the device.
export function runTrial(session, settings, stimulus, heading, slot) {
  const ending = new AbortController();
  const listening = (signal) => {
    const listen = (target, type, handler) =>
      target?.addEventListener(type, handler, { signal, passive: false });
    const onKeys = (handler) =>
      listen(document, "keydown", (event) => document.querySelector("dialog") || handler(event));
    return { listen, onKeys };
  };
  const { listen, onKeys } = listening(ending.signal);
  const watch = stopwatch(slot.draft);
  const work = () => ({ ...task.log?.(), ...watch.times(), reloads: slot.draft?.reloads ?? 0 });
  const changed = () => slot.keep(work());
  const frame = buildFrame(settings, stimulus, heading);
  const { next, root } = frame;
  let [step, stepping, given] = [-1, null, {}];
  ending.signal.addEventListener("abort", () => stepping.abort());

  // The task and each question have the keys and pointers in turn.
  function nextStep() {
    stepping?.abort();
    [step, stepping] = [step + 1, new AbortController()];
    const trial = { draft: slot.draft, clock: watch.clock, changed, ...listening(stepping.signal) };
    return frame.present(step, trial);
  }

  const task = nextStep();
  let screen = task;
  const wantedMs = settings.exposure_ms && (stimulus.exposure_ms ?? settings.exposure_ms);
  const exposure = wantedMs
    ? new Exposure(frame.stage.root, wantedMs, settings.mask_ms, ending.signal)
    : null;
  if (exposure && settings.mask_ms > 0) frame.stage.addMask();
  let sizeAtOnset = null;

  async function begin() {
    if (exposure) {
      root.classList.add("waiting");
      await exposure.fixate(() => slot.keep({}));
      watch.restart(exposure.onset);
      const ended = exposure.run();
      sizeAtOnset = frame.size();
      task.start(true);
      if (task.waitsForExposure) await ended;
      root.classList.remove("waiting");
    } else {
      task.start(true);
      changed();
      listen(window, "pagehide", changed);
      await pause(SETTLE_MS);
    }
    next.disabled = false;
  }

  return new Promise((resolve) => {
    function end(outcome) {
      ending.abort();
      resolve(outcome);
    }

    async function submit() {
      if (screen.isBusy?.()) return;
      const obstacle = screen.obstacle();
      if (obstacle) return frame.cue(obstacle, true);
      exposure?.stop();
      const { replies, ...answer } = screen.answer();
      if (step === 0)
        given = { ...answer, ...work(), ...(sizeAtOnset ?? frame.size()), ...exposure?.facts };
      if (replies) given.replies = { ...given.replies, ...replies };
      if (step + 1 === frame.stepCount) return end({ body: given });
      root.classList.add("answered");
      screen = nextStep();
      screen.start();
      next.disabled = true;
      await pause(SETTLE_MS);
      next.disabled = false;
    }

    // Untimed work is taken up again from its draft, and so is a cross. Dots are not shown twice.
    function breakOff(spoilt, problem) {
      if (exposure?.phase === "over") return;
      if (!exposure) changed();
      if (exposure?.phase !== "committed") return end({ problem });
      exposure.stop();
      end({ body: { ...work(), ...sizeAtOnset, ...exposure.facts, spoilt } });
    }

    function checkDevice() {
      if (settings.calibrate_mm && !pixelsPerMm()) return breakOff("resized");
      const problem = frame.problem();
      if (problem) breakOff("resized", problem);
    }

    const shown = show(root);
    if (shown.aborted) return;
    shown.addEventListener("abort", () => ending.abort());
    if (settings.calibrate_mm && !pixelsPerMm()) return end({});
    const problem = frame.problem();
    if (problem) return end({ problem });

    listen(window, "resize", checkDevice);
    listen(window.visualViewport, "resize", checkDevice);
    listen(session, "notice", () => exposure?.phase === "committed" || breakOff());
    listen(document, "visibilitychange", watch.look);
    if (exposure) {
      listen(document, "visibilitychange", () => document.hidden && breakOff("hidden"));
      listen(frame.help, "click", () => breakOff("covered"));
    }
    listen(next, "click", submit);
    onKeys((event) => {
      if (!isEnter(event)) return;
      event.preventDefault();
      next.click();
    });
    watch.look();
    begin();
  });
}
