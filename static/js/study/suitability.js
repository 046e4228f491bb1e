// Holding the study up until the device suits it, or the participant leaves.
import { element } from "../dom.js";
import { calibrate, forgetCalibration, pixelsPerMm } from "./calibration.js";
import { showDeparture } from "./closing.js";
import { text } from "./config.js";
import { deviceProblem } from "./device.js";
import { buildFrame } from "./frame.js";
import { ask, show, waitFor } from "./screens.js";
import { visitor } from "./visitor.js";
import { ownDataControls } from "./withdrawal.js";

// Resolves when they ask for another check, and never if they leave.
export async function explain(problem) {
  const [title, content] = [text("incompatible_device_title"), element("p", {}, problem)];
  if ((await ask(title, content, ["check_again", "leave"], ownDataControls())) !== "leave") return;
  showDeparture(
    await waitFor(visitor.post("turnaways", { reason: "incompatible_device" })),
    problem,
  );
  await new Promise(() => {});
}

export async function requireDevice() {
  while (deviceProblem()) await explain(deviceProblem());
}

// Tries an empty stage as large as any of theirs. The next screen replaces it before it is painted.
function roomProblem(settings) {
  const { width, height, dots } = settings.largest;
  const svg = `<svg viewBox="0 0 ${width} ${height}"><g class="pattern"><g class="dots"/></g></svg>`;
  const blank = { svg, box: [0, 0, 1, 1], dots: Array(dots).fill([0, 0]), radius: 0, angles: {} };
  const frame = buildFrame(settings, blank, { title: text("waiting"), progress: 0 });
  frame.present(0);
  return show(frame.root).aborted ? null : frame.problem();
}

// For a study that fixes the size: measures the screen, and sees that every pattern will fit.
export async function requireCalibration(blocks) {
  if (!blocks[0].calibrate_mm || pixelsPerMm()) return;
  for (;;) {
    await calibrate(); // again after a problem, as a slip of the slider may be its cause
    const problem = blocks.map(roomProblem).find(Boolean);
    if (!problem) return;
    forgetCalibration();
    await explain(problem);
  }
}
