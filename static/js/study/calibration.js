// How large a millimetre is. That holds only while the screen and its zoom stay as they were.
import { element } from "../dom.js";
import { text } from "./config.js";
import { forget, recall, remember } from "./memory.js";
import { ask, paragraph } from "./screens.js";

// The short side of an ISO/IEC 7810 ID-1 card, which fits a phone's screen.
const CARD_MM = 53.98;
// Less than any browser's step of zoom, and more than a window's frame accounts for.
const TOLERANCE = 0.04;

// Safari's pixel ratio ignores zoom, but its outer width does too, and the inner one does not.
function display() {
  const { devicePixelRatio, outerWidth, innerWidth, screen } = window;
  return [devicePixelRatio, outerWidth / innerWidth, screen.width + screen.height];
}

// In CSS pixels. Null if it has not been measured on the display as it is now.
export function pixelsPerMm() {
  const measured = recall("calibration");
  const isAsThen = (value, index) => Math.abs(value - measured.display[index]) <= TOLERANCE * value;
  return measured && display().every(isAsThen) ? measured.pixelsPerMm : null;
}

export const forgetCalibration = () => forget("calibration");

export async function calibrate() {
  const earlier = recall("calibration");
  const card = element("div", { class: "bank-card" });
  const resize = () => {
    card.style.width = `${slider.value}px`;
  };
  const slider = element("input", {
    type: "range",
    min: 100,
    max: 520,
    value: earlier ? Math.round(earlier.pixelsPerMm * CARD_MM) : 204,
    "aria-label": text("calibration_slider"),
    oninput: resize,
  });
  resize();
  const changed = earlier && element("p", { class: "notice warning" }, text("calibration_changed"));
  const content = [changed, paragraph("calibration"), card, slider];
  await ask(text("calibration_title"), content, ["continue"]);
  // A pinch may have enlarged the card that they matched.
  const matched = slider.valueAsNumber * (window.visualViewport?.scale ?? 1);
  remember("calibration", { pixelsPerMm: matched / CARD_MM, display: display() });
}
