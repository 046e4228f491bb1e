// The designer's fields for questions, in the questionnaire and on each trial.
import { draft, get, set } from "./draft.js";
import { choice, fold, grid, line, lines, list, newName, number, toggle, words } from "./fields.js";
import { freeName } from "./names.js";

const OF_A_KIND = ["choices", "screen_out", "labels", "keys", "lines"];
// Trying another kind of answer must not cost a question its typed options.
const lastOptions = new WeakMap();

function pickKind(at, kind) {
  const part = get(at("kind").slice(0, -1));
  const kept = lastOptions.get(part) ?? {};
  lastOptions.set(part, { ...kept, [part.kind]: OF_A_KIND.map((key) => part[key]) });
  for (const [index, key] of OF_A_KIND.entries()) set(at(key), kept[kind]?.[index]);
  set(at("kind"), kind, true);
}

const anyQuestion = (at) => [
  line(at("text"), "Question", { whole: true, hint: "" }),
  line(at("name"), "Name in the export", { hint: "" }),
  choice(at("kind"), "Answer", { hint: "", onPick: (kind) => pickKind(at, kind) }),
  get(at("kind")) === "choice" && lines(at("choices"), "Choices", { hint: "One to a line." }),
  get(at("kind")) === "rating" && [
    number(at("points"), "Points on the scale", { hint: "" }),
    lines(at("labels"), "Words at its ends", {
      hint: "The low end, and on a second line the high end.",
    }),
  ],
];

const question = (at) =>
  grid(
    anyQuestion(at),
    choice(at("when"), "Asked at the", { hint: "" }),
    toggle(at("required"), "Required", { hint: "" }),
    get(at("kind")) === "choice" && lines(at("screen_out"), "Screen out"),
  );

const trialQuestion = (at) => [
  grid(anyQuestion(at)),
  fold(
    "Right answer and keys",
    at("name"),
    grid(
      line(at("correct"), "Factor with the right answer"),
      get(at("kind")) !== "number" && words(at("keys"), "Keys", { placeholder: "1, 2, 3" }),
      get(at("kind")) === "choice" && toggle(at("lines"), "Draw the choices as lines"),
    ),
  ),
];

export const questionnaire = () =>
  list(["questionnaire"], "question", question, {
    "Add a question": () => ({
      name: newName("questionnaire", "question"),
      text: "",
      kind: "text",
    }),
  });

export function trialQuestions(path) {
  const all = () => [draft, ...draft.blocks].flatMap((part) => part.trial_questions ?? []);
  return list(path, "trial question", trialQuestion, {
    "Ask on each trial": () => ({ name: freeName(all(), "reply"), text: "", kind: "rating" }),
  });
}
