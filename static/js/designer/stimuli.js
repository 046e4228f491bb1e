// The designer's section for sets of stimuli.
import { post } from "../api.js";
import { element } from "../dom.js";
import { changes, draft, get, set, setup } from "./draft.js";
import {
  choice,
  freeName,
  grid,
  line,
  list,
  number,
  numbers,
  placeOf,
  size,
  slider,
  toggle,
} from "./fields.js";

const GENERATORS = Object.fromEntries(
  Object.keys(setup.generators).map((kind) => [kind, kind.replaceAll("-", " ")]),
);
const STRUCTURED_DOTS = 300;

// Conditions refer to a set by its name, so they follow when it changes. Which ones do is settled
// before the typing starts, as the name may pass through another set's on the way.
function nameField(path) {
  let mentions = [];
  function onText(name) {
    for (const [sets, place] of mentions) sets[place] = name;
    set(path, name);
  }
  const field = line(path, "Name of the set", { hint: "", onText });
  field.addEventListener("focusin", () => {
    const lists = draft.conditions.map(({ stimuli }) => stimuli ?? []);
    mentions = lists
      .map((sets) => [sets, sets.indexOf(get(path))])
      .filter(([, place]) => place >= 0);
  });
  field.addEventListener("change", () => changes.dispatchEvent(new Event("rename")));
  return field;
}

function pickGenerator(at, kind) {
  // A structure needs far more dots than a random pattern, and the other way round.
  if ((kind === "random") !== (get(at("generator")) === "random"))
    set(at("dots"), [kind === "random" ? 20 : STRUCTURED_DOTS]);
  set(at("generator"), kind, true);
}

function generated(at) {
  const kind = get(at("generator"));
  return [
    choice(at("generator"), "Generator", {
      names: GENERATORS,
      hint: setup.generators[kind],
      onPick: (value) => pickGenerator(at, value),
    }),
    numbers(at("dots"), "Numbers of dots", { hint: "One or more, such as 10, 15, 20." }),
    number(at("count"), "Patterns of each size", { hint: "" }),
    size(at("field"), "Field", { placeholder: 80, hint: "" }),
    number(at("seed"), "Seed", { hint: "Another seed gives other patterns." }),
    kind === "random" && [
      number(at("min_distance"), "Minimum distance", { hint: "" }),
      slider(at("clustering"), "Clustering", { hint: "From dispersed (−1) to clustered (1)." }),
      toggle(at("integer"), "Whole-number positions", { hint: "" }),
    ],
  ];
}

function uploaded(at) {
  const fault = element("p", { class: "problem upload", role: "alert" });
  const input = element("input", { type: "file", multiple: true, onchange: send });
  async function send() {
    const form = new FormData();
    for (const file of input.files) form.append("files", file);
    try {
      set(at("patterns"), (await post(setup.urls.upload, form)).patterns);
      fault.textContent = "";
    } catch (error) {
      fault.textContent = error.message;
    }
  }
  const note = element(
    "span",
    { class: "hint" },
    "CSV, TSV or Excel: columns stimulus, x and y, or a file of x and y for each pattern.",
  );
  return [
    element(
      "div",
      { class: "field", "data-place": placeOf(at("patterns")) },
      element("label", {}, "Files of dots", input),
      note,
      fault,
    ),
    size(at("field"), "Field", {
      hint: "The area shown, from 0, 0. If empty, each pattern fills the screen.",
    }),
  ];
}

function stimulusSet(at, index) {
  return [
    grid(nameField(at("name")), get(at("generator")) ? generated(at) : uploaded(at)),
    element("div", { class: "stack", "data-previews": index }),
  ];
}

export const stimuliSection = () => [
  list(["stimuli"], "set", stimulusSet, {
    "Add generated patterns": (sets) => ({
      name: freeName(sets, "set"),
      generator: "random",
      dots: [12],
      count: 6,
    }),
    "Upload patterns": (sets) => ({ name: freeName(sets, "uploaded") }),
  }),
  grid(number(["dot_size"], "Dot size", { placeholder: "automatic" })),
];
