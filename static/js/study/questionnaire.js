import { element } from "../dom.js";
import { text } from "./config.js";
import { sheet, show } from "./screens.js";

function field({ name, text: question, kind, choices, required }) {
  const label = [question, !required && element("span", { class: "hint" }, text("optional"))];
  if (kind === "choice") {
    const option = (value) =>
      element(
        "label",
        { class: "check" },
        element("input", { type: "radio", name, value, required }),
        value,
      );
    return element("fieldset", {}, element("legend", {}, label), choices.map(option));
  }
  const input =
    kind === "number"
      ? element("input", { type: "number", step: "any", name, required })
      : element("textarea", { rows: 2, maxlength: 5000, name, required });
  return element("label", {}, label, input);
}

function read(form, { name, kind }) {
  const typed = (new FormData(form).get(name) ?? "").trim();
  if (typed === "") return null;
  return kind === "number" ? Number(typed) : typed;
}

export function askQuestions(questions) {
  return new Promise((resolve) => {
    const submit = element("div", {}, element("button", { class: "primary" }, text("continue")));
    const form = element("form", { class: "stack" }, questions.map(field), submit);
    // Spaces alone would pass `required`.
    submit.addEventListener("click", () => {
      for (const box of document.querySelectorAll("textarea")) box.value = box.value.trim();
    });
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(Object.fromEntries(questions.map((each) => [each.name, read(form, each)])));
    };
    show(sheet(text("questions_title"), form));
  });
}
