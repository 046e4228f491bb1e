// What the participant points with and looks at, and whether it suits the study.
import { config, text } from "./config.js";

// No media query tells a pen from a mouse, so the pointers that were used count too.
const used = [];
window.addEventListener(
  "pointerdown",
  ({ pointerType }) => {
    used.splice(0, used.length, ...new Set([pointerType || "mouse", ...used]));
  },
  { capture: true },
);

const matches = (query) => window.matchMedia(query).matches;

function pointers() {
  const touch = navigator.maxTouchPoints > 0;
  const mouse = matches("(any-pointer: fine)") || !touch;
  return [...used, mouse && "mouse", touch && "touch"].filter(Boolean);
}

// In older browsers a click does not say which pointer made it. One made by a key has no count.
export function deviceOf(event) {
  if (event.type.startsWith("pointer")) return event.pointerType || "mouse";
  return event.type === "click" && event.detail > 0 ? pointers()[0] : "keyboard";
}

export const deviceFacts = () => ({
  pointer: pointers()[0],
  window_width: window.innerWidth,
  window_height: window.innerHeight,
  pixel_ratio: window.devicePixelRatio,
});

export const isAllowed = (device) =>
  device === "keyboard" || config.device.pointers.includes(device);

export function wrongPointer() {
  const devices = config.device.pointers.map((name) => text(`device_${name}`)).join(", ");
  return text("device_pointer", { devices });
}

// What to tell the participant if this device falls short of the study's needs.
export function deviceProblem() {
  if (!pointers().some(isAllowed)) return wrongPointer();
  if (matches("(forced-colors: active)") && !CSS.supports("forced-color-adjust", "none"))
    return text("device_colours");
  const { min_width: width, min_height: height } = config.device;
  const fits = window.innerWidth >= width && window.innerHeight >= height;
  return fits ? null : text("device_size", { width, height });
}

// A pinch changes no layout, but it enlarges the dots and puts some out of sight.
export const pinchProblem = () =>
  window.visualViewport?.scale > 1.01 ? text("device_pinched") : null;

// Whether the browser darkens the page's light colours, although the page has declined that.
export function isDarkened() {
  const probe = document.body.appendChild(document.createElement("div"));
  probe.style.backgroundColor = "Canvas";
  const { backgroundColor } = window.getComputedStyle(probe);
  probe.remove();
  return backgroundColor !== "rgb(255, 255, 255)" && !matches("(forced-colors: active)");
}
