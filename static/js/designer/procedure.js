// The designer's fields for a run of trials. A condition or a block may replace the study's.
import { element } from "../dom.js";
import { draft, get, set, setup } from "./draft.js";
import {
  choice,
  fold,
  grid,
  line,
  list,
  newName,
  number,
  oneOrMore,
  paragraph,
  several,
  size,
  toggle,
} from "./fields.js";
import { trialQuestions } from "./questions.js";

const TASKS = Object.fromEntries(
  Object.entries(setup.tasks).map(([name, { label }]) => [name, label]),
);
const ORDERS = {
  random: "Random",
  blocked: "Blocked",
  fixed: "Fixed",
  latin_square: "Balanced Latin square",
};
const BLOCK_ORDERS = { fixed: "As listed", random: "Random", counterbalanced: "Counterbalanced" };
const INHERIT = "As the study";
const [inherited, unhinted] = [{ placeholder: INHERIT, none: INHERIT, hint: "" }, { hint: "" }];
const note = (text) => element("p", { class: "muted" }, text);

function exposure(path, options) {
  const write = (values) => set(path, values.length > 1 ? values : values[0]);
  return oneOrMore(path, "Exposure in ms", get(path), write, options);
}

const repeats = (path) => [
  number([...path, "presentations"], "Presentations"),
  toggle([...path, "rotate"], "Rotate repeats"),
  toggle([...path, "mirror"], "Mirror repeats"),
  number([...path, "scale"], "Scale of repeats"),
  toggle([...path, "one_change"], "One change at a time"),
];

export function taskSection() {
  const task = setup.tasks[draft.task];
  return [
    grid(
      line(["title"], "Title", { whole: true, hint: "" }),
      choice(["task"], "Task", { names: TASKS, hint: "" }),
      exposure(["exposure_ms"], {
        placeholder: task.ms ?? "unlimited",
        hint: "How long the dots stay visible. With several, such as 50, 200, it varies.",
      }),
      task.groups && toggle(["group_every_dot"], "Every dot must be circled", unhinted),
      paragraph(["description"], "Description", { rows: 2 }),
    ),
    fold(
      "Mask, feedback and more",
      "study",
      grid(
        number(["mask_ms"], "Mask in ms"),
        (task.groups || draft.min_groups > 0) && number(["min_groups"], "Fewest groups", unhinted),
        (task.is_number || draft.correct) &&
          line(["correct"], "Factor with the right count", unhinted),
        toggle(["feedback"], "Feedback in practice"),
      ),
    ),
    trialQuestions(["trial_questions"]),
  ];
}

const yesOrNo = (path, label, yes, no) =>
  choice(path, label, { names: { true: yes, false: no }, ...inherited });

const replacements = (at, noun) => [
  line(at("name"), `Name of the ${noun}`, unhinted),
  several(
    at("stimuli"),
    "Sets shown",
    draft.stimuli.map(({ name }) => name),
    { hint: "All of them, if none is ticked." },
  ),
  choice(at("task"), "Task", { names: TASKS, ...inherited }),
  exposure(at("exposure_ms"), inherited),
];

const everyDot = (at) =>
  yesOrNo(at("group_every_dot"), "Every dot circled", "Required", "Not required");
const instructions = (at) =>
  paragraph(at("instructions"), "Instructions", { rows: 2, ...inherited });
const condition = (at) => grid(replacements(at, "condition"), everyDot(at), instructions(at));

const block = (at, index) => [
  grid(replacements(at, "block"), instructions(at)),
  fold(
    "More for this block",
    index,
    grid(
      number(at("practice_trials"), "Practice trials", inherited),
      yesOrNo(at("feedback"), "Feedback in practice", "Yes", "No"),
      number(at("mask_ms"), "Mask in ms", inherited),
      choice(at("order"), "Order", { names: ORDERS, ...inherited }),
      everyDot(at),
      number(at("min_groups"), "Fewest groups", inherited),
      line(at("correct"), "Factor with the right count", inherited),
      toggle(at("repeats"), "Its own repeats", { on: {}, off: null, hint: "" }),
      get(at("repeats")) && repeats(at("repeats")),
    ),
  ),
  draft.trial_questions.length > 0 &&
    toggle(at("trial_questions"), "Replace the study's questions", { on: [], off: null, hint: "" }),
  (draft.trial_questions.length === 0 || get(at("trial_questions"))) &&
    trialQuestions(at("trial_questions")),
];

export const conditionsSection = () => [
  note(
    "Each participant gets one condition, and they are filled evenly. Without any, everyone gets the same study.",
  ),
  list(["conditions"], "condition", condition, {
    "Add a condition": () => ({ name: newName("conditions", "condition") }),
  }),
];

export const blocksSection = () => [
  note(
    "Each participant does every block, one after another. A block can have its own task, patterns, exposure and instructions.",
  ),
  list(["blocks"], "block", block, { "Add a block": () => ({ name: newName("blocks", "block") }) }),
  draft.blocks.length > 1 &&
    grid(choice(["block_order"], "Order of blocks", { names: BLOCK_ORDERS, hint: "" })),
];

export const procedureSection = () => [
  grid(
    choice(["order"], "Order", { names: ORDERS }),
    number(["practice_trials"], "Practice trials"),
    number(["attention", "checks"], "Attention checks"),
    toggle(["annotation"], "Annotation project", { on: {}, off: null }),
    draft.annotation && [
      number(["annotation", "annotators_per_pattern"], "Annotators per pattern"),
      number(["annotation", "patterns_per_annotator"], "Patterns per annotator"),
    ],
  ),
  fold(
    "Repeats, breaks and more",
    "study",
    grid(
      repeats(["repeats"]),
      number(["break_every"], "Break after every", { placeholder: "no breaks" }),
      number(["attention", "allowed_failures"], "Failures allowed"),
      several(["models"], "Planned models", setup.models, {
        hint: "They alone are run, and are the family for corrections. All, if none is ticked. code-* is the 48 variants.",
      }),
      size(["grid"], "Grid for CODE", { placeholder: "none" }),
    ),
  ),
];
