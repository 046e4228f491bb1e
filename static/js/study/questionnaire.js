// A form of questions. What is typed is taken whole, or sent back with the reason.
import { element } from "../dom.js";
import { text } from "./config.js";
import { field, read } from "./fields.js";
import { recall, remember } from "./memory.js";
import { sheet, show } from "./screens.js";
import { ownDataControls } from "./withdrawal.js";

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
