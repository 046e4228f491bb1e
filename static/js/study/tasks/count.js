// Records `count`, the number of groups seen.
import { element, shape } from "../../dom.js";
import { text } from "../config.js";
import { CLUMPS, visibleDuring } from "../demonstration.js";
import { deviceOf } from "../device.js";
import { catchTyping } from "../keys.js";
import { plainDigits } from "../numbers.js";

export function screen({ accepts, onKeys }) {
  let given = { count: null };
  const box = element("input", { inputmode: "numeric", autocomplete: "off", dir: "ltr" });
  const digits = Array.from({ length: 10 }, (_, number) =>
    element("button", { class: "digit", "aria-pressed": "false" }, number),
  );

  function give(count, event) {
    given = { count, input_device: deviceOf(event), untrusted_events: Number(!event.isTrusted) };
    for (const [number, digit] of digits.entries())
      digit.setAttribute("aria-pressed", count === number);
  }

  box.addEventListener("input", (event) => {
    const typed = plainDigits(box.value);
    give(/^\d{1,4}$/.test(typed) ? Number(typed) : null, event);
  });
  for (const [number, digit] of digits.entries()) {
    digit.addEventListener("click", (event) => {
      if (!accepts(event)) return;
      box.value = "";
      give(number, event);
    });
  }

  return {
    tools: [digits, element("label", { class: "more" }, text("count_more"), box)],
    waitsForExposure: true,
    start: () => catchTyping(box, onKeys),
    obstacle: () => (given.count === null ? text("cue_count") : null),
    answer: () => given,
  };
}

export function demonstrate(dots) {
  const look = { x: 160, y: 72, "text-anchor": "middle", "font-size": 34, fill: "#2456d6" };
  const answer = shape("text", look, CLUMPS.length);
  return [visibleDuring(dots, 0.2, 0.35), visibleDuring(answer, 0.5)];
}

export const help = ["help_keys_count"];
