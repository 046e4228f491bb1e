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
export function runTrial(session, stimulus, heading, slot) {
  const settings = session.entry;
  const ending = new AbortController();
  const listen = (target, type, handler) =>
    target?.addEventListener(type, handler, { signal: ending.signal, passive: false });
  const onKeys = (handler) =>
    listen(document, "keydown", (event) => document.querySelector("dialog") || handler(event));
  const watch = stopwatch(slot.draft);
  const work = () => ({ ...task.log?.(), ...watch.times(), reloads: slot.draft?.reloads ?? 0 });
  const changed = () => slot.keep(work());
  const trial = { draft: slot.draft, clock: watch.clock, onKeys, listen, changed };
  const frame = buildFrame(settings, stimulus, heading, trial);
  const { task, next, root } = frame;
  const exposure = settings.exposure_ms
    ? new Exposure(frame.stage.root, settings.exposure_ms, ending.signal)
    : null;
  let sizeAtOnset = null;

  async function begin() {
    if (exposure) {
      root.classList.add("waiting");
      await exposure.fixate(() => slot.keep({}));
      watch.restart(exposure.onset);
      const ended = exposure.run();
      sizeAtOnset = frame.size();
      task.start();
      if (task.waitsForExposure) await ended;
      root.classList.remove("waiting");
    } else {
      task.start();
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

    function submit() {
      if (task.isBusy?.()) return;
      const obstacle = task.obstacle();
      if (obstacle) return frame.cue(obstacle, true);
      exposure?.stop();
      end({
        body: { ...task.answer(), ...work(), ...(sizeAtOnset ?? frame.size()), ...exposure?.facts },
      });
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
