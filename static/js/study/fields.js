// Each kind of question as a form control, for questionnaires and trials alike.
import { element } from "../dom.js";
import { text } from "./config.js";
import { readNumber } from "./numbers.js";

const MOST_CHARACTERS = 5000;

// The options of a choice or a rating, as [value, what is shown].
export function optionsOf({ kind, choices, points }) {
  const values = kind === "rating" ? Array.from({ length: points }, (_, at) => at + 1) : choices;
  return values.map((value) => [String(value), value]);
}

function optionsField({ name, kind, labels, required }, label, options, chosen) {
  const option = ([value, shown]) =>
    element(
      "label",
      { class: "check" },
      element("input", { type: "radio", name, value, required, checked: value === chosen }),
      shown,
    );
  const ends = labels.map((end) => element("span", {}, end));
  return element(
    "fieldset",
    { class: kind },
    element("legend", {}, label),
    element("div", { class: "options" }, options.map(option)),
    ends.length > 0 && element("div", { class: "ends" }, ends),
    // Without this, a slip of the finger could not be taken back.
    !required && option(["", text("no_answer")]),
  );
}

// Not `type="number"`, which drops a decimal comma and lets the wheel and arrow keys change it.
export function field(question, typed, options = optionsOf(question)) {
  const { name, kind, required } = question;
  const label = [question.text, !required && element("span", { class: "hint" }, text("optional"))];
  if (options.length > 0) return optionsField(question, label, options, typed);
  const input =
    kind === "number"
      ? element("input", { name, required, autocomplete: "off", dir: "auto", value: typed })
      : element("textarea", { name, required, rows: 2, dir: "auto" }, typed);
  return element("label", {}, label, input);
}

// Returns the `value`, or the `fault` to show.
export function read({ kind }, typed = "") {
  const value = typed.trim();
  if (value === "") return { value: null };
  if (kind === "number") return readNumber(value);
  if (kind === "rating") return { value: Number(value) };
  const { length } = [...value];
  const fault =
    length > MOST_CHARACTERS && text("text_too_long", { length, most: MOST_CHARACTERS });
  return { value, fault };
}
