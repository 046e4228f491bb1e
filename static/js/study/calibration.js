import { element } from "../dom.js";
import { text } from "./config.js";
import { recall, remember } from "./memory.js";
import { ask } from "./screens.js";

// The short side of an ISO/IEC 7810 ID-1 card, which fits a phone's screen.
const CARD_MM = 53.98;

export async function calibrate() {
  if (recall("device pixels per mm")) return;
  const card = element("div", { class: "bank-card" });
  const resize = () => {
    card.style.width = `${slider.value}px`;
  };
  const slider = element("input", {
    type: "range",
    min: 100,
    max: 520,
    value: 204,
    "aria-label": text("calibration_slider"),
    oninput: resize,
  });
  resize();
  await ask(
    text("calibration_title"),
    [element("p", {}, text("calibration")), card, slider],
    "continue",
  );
  remember("device pixels per mm", (slider.valueAsNumber * window.devicePixelRatio) / CARD_MM);
}

// In CSS pixels, which change size with the browser's zoom.
export const pixelsPerMm = () => recall("device pixels per mm") / window.devicePixelRatio || null;
