import { config, text } from "./config.js";

// No media query tells a pen from a mouse, so the pointer that was last used counts too.
let lastPointer = null;
window.addEventListener(
  "pointerdown",
  (event) => {
    lastPointer = event.pointerType;
  },
  { capture: true },
);

function pointers() {
  const fine = window.matchMedia("(any-pointer: fine)").matches;
  const touch = navigator.maxTouchPoints > 0;
  return [lastPointer, (fine || !touch) && "mouse", touch && "touch"].filter(Boolean);
}

export const deviceFacts = () => ({
  pointer: pointers()[0],
  window_width: window.innerWidth,
  window_height: window.innerHeight,
  pixel_ratio: window.devicePixelRatio,
});

export function wrongPointer() {
  const devices = config.device.pointers.map((name) => text(`device_${name}`)).join(", ");
  return text("device_pointer", { devices });
}

// What to tell the participant if this device falls short of the study's needs.
export function deviceProblem() {
  const { pointers: allowed, min_width: width, min_height: height } = config.device;
  if (!pointers().some((pointer) => allowed.includes(pointer))) {
    return wrongPointer();
  }
  const fits = window.innerWidth >= width && window.innerHeight >= height;
  return fits ? null : text("device_size", { width, height });
}
