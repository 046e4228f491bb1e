// Records `count`, the number of groups seen.
import { element } from "../../dom.js";
import { text } from "../config.js";

export function count() {
  let device = null;
  const field = element("input", {
    type: "number",
    min: 0,
    max: 9999,
    required: true,
    "aria-label": text("prompt_count"),
  });
  const digits = Array.from({ length: 10 }, (_, number) =>
    element("button", { class: "digit", "aria-pressed": "false" }, number),
  );

  function chosen(event) {
    device = ["mouse", "touch", "pen"].find((name) => name === event.pointerType) ?? "keyboard";
    for (const [number, digit] of digits.entries())
      digit.setAttribute("aria-pressed", field.valueAsNumber === number);
  }

  field.addEventListener("input", chosen);
  for (const [number, digit] of digits.entries()) {
    digit.addEventListener("click", (event) => {
      field.value = number;
      chosen(event);
    });
  }

  return {
    tools: [digits, field],
    // On a phone, focus would cover the next pattern with the keyboard.
    start: () => window.matchMedia("(pointer: coarse)").matches || field.focus(),
    obstacle: () => (field.checkValidity() ? null : text("prompt_count")),
    answer: () => ({ count: field.valueAsNumber, input_device: device }),
  };
}
