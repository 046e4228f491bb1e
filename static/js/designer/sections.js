// Which fields the designer shows, section by section.
import { element } from "../dom.js";
import { draft, get, set, setup } from "./draft.js";
import {
  choice,
  grid,
  line,
  lines,
  list,
  newName,
  number,
  paragraph,
  several,
  size,
  toggle,
} from "./fields.js";
import { recruitingSection } from "./recruiting.js";
import { stimuliSection } from "./stimuli.js";

const TASKS = Object.fromEntries(
  Object.entries(setup.tasks).map(([name, { label }]) => [name, label]),
);
const ORDERS = {
  random: "Random",
  blocked: "Blocked",
  fixed: "Fixed",
  latin_square: "Balanced Latin square",
};
const INHERIT = "As the study";

const task = () =>
  grid(
    line(["title"], "Title", { whole: true, hint: "" }),
    choice(["task"], "Task", { names: TASKS, hint: "" }),
    number(["exposure_ms"], "Exposure in ms", {
      placeholder: setup.tasks[draft.task].ms ?? "unlimited",
      hint: "How long the dots stay visible.",
    }),
    setup.tasks[draft.task].groups &&
      toggle(["group_every_dot"], "Every dot must be circled", { hint: "" }),
    paragraph(["description"], "Description", { rows: 2 }),
  );

const condition = (at) =>
  grid(
    line(at("name"), "Name of the condition", { hint: "" }),
    several(
      at("stimuli"),
      "Sets shown",
      draft.stimuli.map(({ name }) => name),
      { hint: "All of them, if none is ticked." },
    ),
    choice(at("task"), "Task", { names: TASKS, none: INHERIT, hint: "" }),
    number(at("exposure_ms"), "Exposure in ms", { placeholder: INHERIT, hint: "" }),
    choice(at("group_every_dot"), "Every dot circled", {
      names: { true: "Required", false: "Not required" },
      none: INHERIT,
      hint: "",
    }),
    paragraph(at("instructions"), "Instructions", { rows: 2, placeholder: INHERIT, hint: "" }),
  );

const conditions = () => [
  element(
    "p",
    { class: "muted" },
    "Each participant gets one condition, and they are filled evenly. Without any, everyone gets the same study.",
  ),
  list(["conditions"], "condition", condition, {
    "Add a condition": () => ({ name: newName("conditions", "condition") }),
  }),
];

const procedure = () =>
  grid(
    choice(["order"], "Order", { names: ORDERS }),
    number(["practice_trials"], "Practice trials"),
    number(["break_every"], "Break after every", { placeholder: "no breaks" }),
    number(["repeats", "presentations"], "Presentations"),
    toggle(["repeats", "rotate"], "Rotate repeats"),
    toggle(["repeats", "mirror"], "Mirror repeats"),
    number(["attention", "checks"], "Attention checks"),
    number(["attention", "allowed_failures"], "Failures allowed"),
    size(["grid"], "Grid for CODE", { placeholder: "none" }),
    toggle(["annotation"], "Annotation project", { on: {}, off: null }),
    draft.annotation && [
      number(["annotation", "annotators_per_pattern"], "Annotators per pattern"),
      number(["annotation", "patterns_per_annotator"], "Patterns per annotator"),
    ],
  );

// Trying another kind of answer must not cost a question its typed choices.
const lastChoices = new WeakMap();

function pickKind(at, kind) {
  const part = get(at("kind").slice(0, -1));
  if (part.kind === "choice") lastChoices.set(part, [part.choices, part.screen_out]);
  [part.choices, part.screen_out] = (kind === "choice" && lastChoices.get(part)) || [[], []];
  set(at("kind"), kind, true);
}

const question = (at) =>
  grid(
    line(at("text"), "Question", { whole: true, hint: "" }),
    line(at("name"), "Name in the export", { hint: "" }),
    choice(at("kind"), "Answer", { hint: "", onPick: (kind) => pickKind(at, kind) }),
    choice(at("when"), "Asked at the", { hint: "" }),
    toggle(at("required"), "Required", { hint: "" }),
    get(at("kind")) === "choice" && [
      lines(at("choices"), "Choices", { hint: "One to a line." }),
      lines(at("screen_out"), "Screen out"),
    ],
  );

const participants = () => [
  grid(
    paragraph(["consent"], "Consent", {
      placeholder: setup.texts.consent,
      hint: "Markdown. Replace the built-in text by the one that your ethics board approved.",
    }),
    paragraph(["instructions"], "Instructions", {
      placeholder: setup.texts[`instructions_${draft.task}`],
    }),
    paragraph(["debriefing"], "Debriefing", { rows: 2 }),
    several(["device", "pointers"], "Input devices", ["mouse", "touch", "pen"], { hint: "" }),
    number(["device", "min_width"], "Minimum window width", { hint: "In CSS pixels." }),
    number(["device", "min_height"], "Minimum window height", { hint: "In CSS pixels." }),
    number(["device", "calibrate_mm"], "Calibrated size in mm", { placeholder: "no calibration" }),
  ),
  element("h3", {}, "Questionnaire"),
  list(["questionnaire"], "question", question, {
    "Add a question": () => ({ name: newName("questionnaire", "question"), text: "" }),
  }),
];

function translation() {
  const entry = ([key, builtIn]) =>
    paragraph(["texts", key], key, {
      rows: builtIn.length > 120 ? 4 : 1,
      placeholder: builtIn,
      hint: "",
      whole: builtIn.length > 28,
    });
  const all = element("div", { class: "spaced" }, grid(Object.entries(setup.texts).map(entry)));
  return [
    grid(line(["language"], "Language")),
    element("details", {}, element("summary", {}, "Replace the built-in texts"), all),
  ];
}

export const SECTIONS = {
  Study: task,
  Stimuli: stimuliSection,
  Conditions: conditions,
  Procedure: procedure,
  Participants: participants,
  Recruitment: recruitingSection,
  Translation: translation,
};
