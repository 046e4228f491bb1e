// A question on a trial, as a screen like a task's. It records one of `replies`.
import { element, shape } from "../dom.js";
import { text } from "./config.js";
import { deviceOf } from "./device.js";
import { field, optionsOf, read } from "./fields.js";
import { catchTyping, isShortcut, plainKey } from "./keys.js";

// As the pattern was shown, and in the order of their angles, which says nothing of their names.
function lines({ choices }, { angles, mirrored, rotation = 0 }) {
  const shown = (name) =>
    ((((mirrored ? -1 : 1) * (angles[name] ?? 0) + rotation) % 180) + 180) % 180;
  const picture = (degrees) =>
    shape(
      "svg",
      {
        viewBox: "-10 -10 20 20",
        role: "img",
        "aria-label": text("line_at", { degrees: Math.round(degrees) }),
      },
      shape("circle", { r: 9.5 }),
      shape("path", { d: "M-8 0H8", transform: `rotate(${degrees})` }),
    );
  return [...choices]
    .sort((a, b) => shown(a) - shown(b))
    .map((name) => [name, picture(shown(name))]);
}

export function screen(question, { stimulus, accepts, onKeys, clock }) {
  const options = question.lines ? lines(question, stimulus) : optionsOf(question);
  const keys = options.map((_, at) => question.keys[at] ?? String(at + 1));
  const keyed = options.map(([value, shown], at) => [
    value,
    [keys[at] !== String(shown) && element("kbd", { "aria-hidden": "true" }, keys[at]), shown],
  ]);
  const form = element(
    "form",
    { class: "question" },
    field({ ...question, required: true }, "", keyed),
  );
  const inputs = [...form.querySelectorAll("input")];
  const given = () => read(question, new FormData(form).get(question.name) ?? "");
  let [asked, ms, input] = [0, null, {}];

  function note(event, device) {
    ms = clock(event.timeStamp) - asked;
    input = { input_device: device, untrusted_events: Number(!event.isTrusted) };
  }

  function pickByKey(event) {
    const option = inputs[keys.indexOf(plainKey(event))];
    if (!option || isShortcut(event) || event.repeat) return;
    option.checked = true;
    note(event, "keyboard");
  }

  let pointer = null;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("pointerdown", (event) => {
    pointer = event;
  });
  form.addEventListener("click", (event) => {
    if (pointer && options.length > 0 && !accepts(pointer)) event.preventDefault();
  });
  form.addEventListener("input", (event) =>
    note(event, pointer && options.length > 0 ? deviceOf(pointer) : "keyboard"),
  );

  return {
    tools: form,
    prompt: "",
    waitsForExposure: true,
    start(isFirst) {
      asked = isFirst ? 0 : clock();
      onKeys(() => {
        pointer = null;
      });
      if (options.length > 0) return onKeys(pickByKey);
      inputs[0].inputMode = "decimal";
      catchTyping(inputs[0], onKeys);
    },
    obstacle: () => given().fault || (given().value === null ? text("cue_answer") : null),
    answer: () => ({ ...input, replies: { [question.name]: { value: given().value, ms } } }),
  };
}
