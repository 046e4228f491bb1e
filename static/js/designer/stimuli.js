// The designer's section for sets of stimuli.
import { element } from "../dom.js";
import { announce, draft, get, set, setup } from "./draft.js";
import { say } from "./feedback.js";
import {
  choice,
  fold,
  grid,
  line,
  list,
  newName,
  number,
  numbers,
  oneOrMore,
  pairs,
  size,
  slider,
  toggle,
  words,
} from "./fields.js";
import { setUsers } from "./names.js";
import { filesField } from "./uploading.js";

const GENERATORS = Object.fromEntries(
  Object.keys(setup.generators).map((kind) => [kind, kind.replaceAll("-", " ")]),
);
// Each suits a different number of dots. The fixed structures need many.
const USUAL_DOTS = { random: 20, clusters: 24, "dot-lattice": 200, rows: 12 };
const STRUCTURED_DOTS = 300;
const SIMILARITIES = {
  compete: "Competes with proximity",
  agree: "Agrees with proximity",
  none: "None",
  "agree,compete": "Both, as a factor",
  "agree,compete,none": "All three, as a factor",
};

// Conditions and blocks refer to a set by its name, so they follow when it changes. Which ones do is settled
// before the typing starts, as the name may pass through another set's on the way.
function nameField(path) {
  let mentions = [];
  function onText(name) {
    for (const [sets, place] of mentions) sets[place] = name;
    set(path, name);
    // In place: drawing them anew would lose a click that is on its way to one.
    for (const sets of document.querySelectorAll("[data-place$='\"stimuli\"]'] > fieldset")) {
      const box = sets.elements[path[1]];
      box.value = name;
      box.parentNode.replaceChildren(box, name);
    }
  }
  const field = line(path, "Name of the set", { hint: "", onText });
  field.addEventListener("focusin", () => {
    const lists = setUsers(draft).map(({ stimuli }) => stimuli ?? []);
    mentions = lists
      .map((sets) => [sets, sets.indexOf(get(path))])
      .filter(([, place]) => place >= 0);
  });
  return field;
}

function dropFromConditions({ name }) {
  if (draft.stimuli.filter((each) => each.name === name).length > 1) return;
  const users = setUsers(draft).filter(({ stimuli }) => stimuli?.includes(name));
  for (const user of users) user.stimuli = user.stimuli.filter((each) => each !== name);
  const notes = users.map((user) => {
    const rest = user.stimuli.length > 0 ? user.stimuli.join(", ") : "every set, as none is ticked";
    return `The ${draft.conditions.includes(user) ? "condition" : "block"} “${user.name}” showed the set “${name}”. It now shows ${rest}.`;
  });
  if (notes.length > 0) say(notes.join(" "));
}

function pickGenerator(at, kind) {
  if (USUAL_DOTS[kind] !== USUAL_DOTS[get(at("generator"))])
    set(at("dots"), [USUAL_DOTS[kind] ?? STRUCTURED_DOTS]);
  set(at("cross"), {});
  if (kind === "random") set(at("look_by"), "dot");
  set(at("generator"), kind, true);
}

// One value is the setting itself. Several make it a factor, crossed with any others.
function setOrCross(at, key, values) {
  set([...at("cross"), key], values.length > 1 ? values.map(String) : undefined);
  set(at(key), values.length === 1 ? values[0] : undefined);
}

const crossed = (at, key) => get(at("cross"))?.[key] ?? get(at(key));

const crossable = (at, key, label, hint = "") =>
  oneOrMore(at(key), label, crossed(at, key), (values) => setOrCross(at, key, values), { hint });

function similarity(at) {
  const value = String(crossed(at, "similarity") ?? "compete");
  const names = { [value]: value, ...SIMILARITIES };
  const onPick = (picked) => setOrCross(at, "similarity", picked.split(","));
  return choice(at("similarity"), "Similarity", { names, onPick, value, hint: "" });
}

function clustering(at) {
  const hint = "From dispersed (−1) to clustered (1).";
  if (get(at("cross"))?.clustering) return crossable(at, "clustering", "Clustering", hint);
  function vary() {
    setOrCross(at, "clustering", [-0.5, 0.7]);
    announce(true);
  }
  const field = slider(at("clustering"), "Clustering", { hint });
  field.append(element("button", { class: "link small", onclick: vary }, "Use several values"));
  return field;
}

const SETTINGS = {
  random: (at) => [crossable(at, "min_distance", "Minimum distance"), clustering(at)],
  clusters: (at) => [
    crossable(at, "clusters", "Clusters"),
    crossable(at, "spread", "Spread", "A cluster's standard deviation."),
    crossable(at, "min_distance", "Minimum distance"),
  ],
  "dot-lattice": (at) => [
    crossable(at, "ratio", "Ratio of spacings"),
    crossable(at, "angle", "Angle between sides", "From 45 to 90 degrees."),
  ],
  rows: (at) => [
    crossable(at, "ratio", "Ratio of spacings", "The gap between groups, over that within."),
    similarity(at),
    crossable(at, "group_size", "Dots in a group"),
    crossable(at, "rows", "Rows"),
  ],
};

function generated(at) {
  const kind = get(at("generator"));
  const crossing =
    "Several values in a box, such as 1, 1.5, make a factor. Each combination of factors gets its own patterns.";
  return [
    choice(at("generator"), "Generator", {
      names: GENERATORS,
      hint: setup.generators[kind],
      onPick: (value) => pickGenerator(at, value),
    }),
    numbers(at("dots"), "Numbers of dots", { hint: "One or more, such as 10, 15, 20." }),
    number(at("count"), "Patterns of each size", { hint: "" }),
    SETTINGS[kind]?.(at),
    SETTINGS[kind] && element("p", { class: "whole muted small" }, crossing),
  ];
}

function rareGenerated(at) {
  const [kind, look] = [get(at("generator")), (key) => [...at("look"), key]];
  const dealing = { dot: "Single dots, at random", group: "Whole groups" };
  return [
    words(look("colour"), "Colours", { hint: "Dealt out evenly, such as black, #d55e00." }),
    words(look("shape"), "Shapes"),
    numbers(look("size"), "Sizes of dots"),
    numbers(look("orientation"), "Orientations"),
    !["random", "rows"].includes(kind) &&
      choice(at("look_by"), "Deal them to", { names: dealing, hint: "" }),
    kind === "clusters" &&
      numbers(at("cluster_sizes"), "Sizes of clusters", {
        hint: "Shares of the dots, such as 1, 1, 2.",
      }),
    kind === "random" && toggle(at("integer"), "Whole-number positions", { hint: "" }),
    size(at("field"), "Field", { placeholder: 80, hint: "" }),
    number(at("seed"), "Seed", { hint: "Another seed gives other patterns." }),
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
    fold(
      "Factors, look and more",
      index,
      grid(
        pairs(at("factors"), "Factors of the set", {
          placeholder: "kind: clustered",
          hint: "Named values, one to a line.",
        }),
        line(at("background"), "Background", { placeholder: "white", hint: "" }),
        toggle(at("practice"), "For practice only"),
        get(at("generator")) && rareGenerated(at),
      ),
    ),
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
