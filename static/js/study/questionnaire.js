// A form of questions. What is typed is taken whole, or sent back with the reason.
import { element } from "../dom.js";
import { text } from "./config.js";
import { recall, remember } from "./memory.js";
import { readNumber } from "./numbers.js";
import { sheet, show } from "./screens.js";
import { ownDataControls } from "./withdrawal.js";

const MOST_CHARACTERS = 5000;

function choiceField({ name, choices, required }, label, chosen) {
  const option = (value, shown = value) =>
    element(
      "label",
      { class: "check" },
      element("input", { type: "radio", name, value, required, checked: value === chosen }),
      shown,
    );
  // Without the last, a slip of the finger could not be taken back.
  const options = [choices.map((each) => option(each)), !required && option("", text("no_answer"))];
  return element("fieldset", {}, element("legend", {}, label), options);
}

// Not `type="number"`, which drops a decimal comma and lets the wheel and arrow keys change it.
function field(question, typed) {
  const { name, kind, required } = question;
  const label = [question.text, !required && element("span", { class: "hint" }, text("optional"))];
  if (kind === "choice") return choiceField(question, label, typed);
  const input =
    kind === "number"
      ? element("input", { name, required, autocomplete: "off", dir: "auto", value: typed })
      : element("textarea", { name, required, rows: 2, dir: "auto" }, typed);
  return element("label", {}, label, input);
}

function read({ kind }, typed = "") {
  const value = typed.trim();
  if (value === "") return { value: null };
  if (kind === "number") return readNumber(value);
  const { length } = [...value];
  const fault =
    length > MOST_CHARACTERS && text("text_too_long", { length, most: MOST_CHARACTERS });
  return { value, fault };
}

// What is typed is remembered under `memoryName`, so that a reload keeps it.
export function askQuestions(questions, memoryName) {
  const earlier = new Map(Object.entries(recall(memoryName) ?? {}));
  const fields = questions.map((each) => field(each, earlier.get(each.name)));
  const submit = element("button", { class: "primary" }, text("continue"));
  const form = element(
    "form",
    { class: "stack", novalidate: true },
    fields,
    element("div", {}, submit),
  );
  const typed = () => Object.fromEntries(new FormData(form));

  function check(question, index) {
    const input = fields[index].querySelector("input, textarea");
    const { value, fault } = read(question, new FormData(form).get(question.name) ?? "");
    // Spaces alone would pass `required`.
    if (value === null && input.type !== "radio") input.value = "";
    input.setCustomValidity(fault || "");
    return [question.name, value];
  }

  form.addEventListener("input", ({ target }) => {
    target.setCustomValidity("");
    remember(memoryName, typed());
  });
  // Enter in a box must not send the questions below it unanswered.
  form.addEventListener("keydown", (event) => {
    const index = fields.findIndex((each) => each.contains(event.target));
    if (event.key !== "Enter" || !event.target.matches("input") || !fields[index + 1]) return;
    event.preventDefault();
    if (!event.isComposing) fields[index + 1].querySelector("input, textarea").focus();
  });
  return new Promise((resolve) => {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const answers = Object.fromEntries(questions.map(check));
      if (form.reportValidity()) resolve(answers);
    });
    show(sheet(text("questions_title"), form, ownDataControls()));
  });
}
