// The designer's section for sets of stimuli.
import { element } from "../dom.js";
import { draft, get, set, setup } from "./draft.js";
import { say } from "./feedback.js";
import {
  choice,
  grid,
  line,
  list,
  newName,
  number,
  numbers,
  size,
  slider,
  toggle,
} from "./fields.js";
import { filesField } from "./uploading.js";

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
    // In place: drawing them anew would lose a click that is on its way to one.
    for (const sets of document.querySelectorAll("#Conditions fieldset")) {
      const box = sets.elements[path[1]];
      box.value = name;
      box.parentNode.replaceChildren(box, name);
    }
  }
  const field = line(path, "Name of the set", { hint: "", onText });
  field.addEventListener("focusin", () => {
    const lists = draft.conditions.map(({ stimuli }) => stimuli ?? []);
    mentions = lists
      .map((sets) => [sets, sets.indexOf(get(path))])
      .filter(([, place]) => place >= 0);
  });
  return field;
}

function dropFromConditions({ name }) {
  if (draft.stimuli.filter((each) => each.name === name).length > 1) return;
  const users = draft.conditions.filter(({ stimuli }) => stimuli?.includes(name));
  for (const user of users) user.stimuli = user.stimuli.filter((each) => each !== name);
  const notes = users.map((user) => {
    const rest = user.stimuli.length > 0 ? user.stimuli.join(", ") : "every set, as none is ticked";
    return `The condition “${user.name}” showed the set “${name}”. It now shows ${rest}.`;
  });
  if (notes.length > 0) say(notes.join(" "));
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

const uploaded = (at) => [
  filesField(at),
  size(at("field"), "Field", {
    hint: "The area shown, from 0, 0. If empty, each pattern fills the screen.",
  }),
];

function stimulusSet(at, index) {
  return [
    grid(nameField(at("name")), get(at("generator")) ? generated(at) : uploaded(at)),
    element("div", { class: "stack", "data-previews": index }),
  ];
}

const ADDITIONS = {
  "Add generated patterns": () => ({
    name: newName("stimuli", "set"),
    generator: "random",
    dots: [12],
    count: 6,
  }),
  "Upload patterns": () => ({ name: newName("stimuli", "uploaded") }),
};

export const stimuliSection = () => [
  list(["stimuli"], "set", stimulusSet, ADDITIONS, dropFromConditions),
  grid(number(["dot_size"], "Dot size", { placeholder: "automatic" })),
];
