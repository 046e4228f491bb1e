// Form controls for the draft's values. Their kind, limits and hints come from the schema.
import { element } from "../dom.js";
import { same } from "./combining.js";
import { draft, get, saved, schemaAt, set, setup } from "./draft.js";
import { freeName } from "./names.js";

export const placeOf = (path) => JSON.stringify(path);

// What is not a number, or too long for one, goes to the server as typed.
const asNumber = (typed) =>
  typed.trim() === "" ? undefined : Math.abs(Number(typed)) < 2 ** 53 ? Number(typed) : typed;

function hint(path, text) {
  const plain = (text ?? schemaAt(path).description ?? "").replaceAll("`", "");
  return (
    plain && element("span", { class: "hint", id: `hint ${path}`.replaceAll(" ", "-") }, plain)
  );
}

function frame(path, options, ...content) {
  const note = hint(path, options.hint);
  const whole = element(
    "div",
    { class: `field ${options.whole ? "whole" : ""}`, "data-place": placeOf(path) },
    content,
    note,
  );
  for (const control of note ? whole.querySelectorAll("input, select, textarea") : []) {
    control.setAttribute("aria-describedby", note.id);
  }
  return whole;
}

const labelled = (path, label, options, control) =>
  frame(path, options, element("label", {}, label, control));

function typedInto(tag, attributes, value, onText) {
  const control = element(tag, { ...attributes, oninput: () => onText(control.value) });
  control.value = value ?? "";
  return control;
}

// `options.names` maps each value to what the user reads. `options.none` names the empty choice.
export function choice(path, label, options = {}) {
  const names =
    options.names ?? Object.fromEntries(schemaAt(path).enum.map((value) => [value, value]));
  const entries = [...(options.none ? [["", options.none]] : []), ...Object.entries(names)];
  const read = (value) =>
    value === "" ? undefined : schemaAt(path).type === "boolean" ? value === "true" : value;
  const select = element(
    "select",
    { onchange: () => (options.onPick ?? ((value) => set(path, value, true)))(read(select.value)) },
    entries.map(([value, name]) => element("option", { value }, name)),
  );
  select.value = options.value ?? get(path) ?? schemaAt(path).default ?? "";
  return labelled(path, label, options, select);
}

// Switching a group of settings off and on again brings back what was typed into it.
const lastOn = new Map();

// A box that switches between two values: by default, true and false.
export function toggle(path, label, { on = true, off = false, ...options } = {}) {
  const place = placeOf(path);
  if (get(path)) lastOn.set(place, get(path));
  const box = element("input", {
    type: "checkbox",
    checked: Boolean(get(path)),
    onchange: () => set(path, box.checked ? (lastOn.get(place) ?? on) : off, true),
  });
  return frame(path, options, element("label", { class: "check" }, box, label));
}

export function number(path, label, options = {}) {
  const attributes = {
    inputmode: "decimal",
    placeholder: options.placeholder ?? schemaAt(path).default,
  };
  return labelled(
    path,
    label,
    options,
    typedInto("input", attributes, get(path), (typed) => set(path, asNumber(typed))),
  );
}

export function slider(path, label, options = {}) {
  const { minimum: min, maximum: max } = schemaAt(path);
  const shown = element("output", {}, get(path) ?? 0);
  const control = typedInto(
    "input",
    { type: "range", min, max, step: 0.05 },
    get(path) ?? 0,
    (value) => {
      shown.value = value;
      set(path, Number(value));
    },
  );
  return frame(path, options, element("label", {}, label, control), shown);
}

export function line(path, label, options = {}) {
  const write = options.onText ?? ((typed) => set(path, typed || undefined));
  return labelled(
    path,
    label,
    options,
    typedInto("input", { placeholder: options.placeholder }, get(path), write),
  );
}

export function paragraph(path, label, options = {}) {
  const attributes = { rows: options.rows ?? 5, placeholder: options.placeholder };
  const control = typedInto("textarea", attributes, get(path), (typed) =>
    set(path, typed || undefined),
  );
  return labelled(path, label, { whole: true, ...options }, control);
}

export function numbers(path, label, options = {}) {
  const write = (typed) => set(path, asList(typed).map(asNumber));
  return labelled(path, label, options, typedInto("input", {}, get(path)?.join(", "), write));
}

const asList = (typed) => typed.split(/[\s,;]+/).filter(Boolean);

// `write` gets the values, of which there may be none, one or several.
export function oneOrMore(path, label, values, write, options = {}) {
  const attributes = { placeholder: options.placeholder ?? schemaAt(path).default };
  const shown = [values ?? []].flat().join(", ");
  return labelled(
    path,
    label,
    options,
    typedInto("input", attributes, shown, (typed) => write(asList(typed).map(asNumber))),
  );
}

export function words(path, label, options = {}) {
  const write = (typed) =>
    set(
      path,
      typed
        .split(/[,;](?![^(]*\))/)
        .map((each) => each.trim())
        .filter(Boolean),
    );
  const attributes = { placeholder: options.placeholder };
  return labelled(
    path,
    label,
    options,
    typedInto("input", attributes, get(path)?.join(", "), write),
  );
}

// Named values, typed as "name: value" on a line each.
export function pairs(path, label, options = {}) {
  const pair = (typed) =>
    typed
      .match(/^([^:=]*)[:=]?(.*)$/)
      .slice(1)
      .map((each) => each.trim());
  const write = (typed) =>
    set(
      path,
      Object.fromEntries(
        typed
          .split("\n")
          .filter((each) => each.trim())
          .map(pair),
      ),
    );
  const shown = Object.entries(get(path) ?? {})
    .map((each) => each.join(": "))
    .join("\n");
  const attributes = { rows: 2, placeholder: options.placeholder };
  return labelled(path, label, options, typedInto("textarea", attributes, shown, write));
}

export function lines(path, label, options = {}) {
  const write = (typed) =>
    set(
      path,
      typed
        .split("\n")
        .map((each) => each.trim())
        .filter(Boolean),
    );
  return labelled(
    path,
    label,
    options,
    typedInto("textarea", { rows: 3 }, get(path)?.join("\n"), write),
  );
}

export function size(path, label, options = {}) {
  function write() {
    const sides = inputs.map((input) => asNumber(input.value));
    set(path, sides.every((side) => side === undefined) ? undefined : sides);
  }
  const inputs = ["width", "height"].map((side, index) =>
    typedInto(
      "input",
      { inputmode: "decimal", "aria-label": `${label}: ${side}`, placeholder: options.placeholder },
      get(path)?.[index],
      write,
    ),
  );
  const pair = element("div", { class: "pair" }, inputs[0], "×", inputs[1]);
  return frame(path, options, element("fieldset", {}, element("legend", {}, label), pair));
}

export function several(path, label, values, options = {}) {
  const write = () =>
    set(
      path,
      boxes.filter((box) => box.checked).map((box) => box.value),
    );
  // A chosen value that is no longer on offer must still be there to untick.
  const strays = get(path)?.filter((value) => !values.includes(value)) ?? [];
  const boxes = [...values, ...strays].map((value) =>
    element("input", {
      type: "checkbox",
      value,
      checked: get(path)?.includes(value),
      onchange: write,
    }),
  );
  const rows = boxes.map((box) => element("label", { class: "check" }, box, box.value));
  return frame(path, options, element("fieldset", {}, element("legend", {}, label), rows));
}

export const grid = (...fields) => element("div", { class: "fields" }, fields);

function isSet(field) {
  const path = JSON.parse(field.dataset.place);
  const [value, usual] = [get(path), schemaAt(path).default];
  return value != null && !same(value, usual) && !(typeof value === "object" && same(value, {}));
}

// Rarer settings. They are folded away unless one of them is in use. `key` tells folds apart.
export function fold(title, key, ...content) {
  const inside = element("div", { class: "stack spaced" }, content);
  const open = [...inside.querySelectorAll(".field[data-place]")].some(isSet);
  return element(
    "details",
    { "data-fold": placeOf([title, key]), open },
    element("summary", {}, title),
    inside,
  );
}

// A list of parts that the user adds and removes. `additions` maps a button's label to a new part.
export function list(path, noun, fieldsOf, additions, onRemove = () => {}) {
  const parts = get(path) ?? [];
  function remove(index) {
    onRemove(parts[index]);
    set(path, parts.toSpliced(index, 1), true);
  }
  const part = (_, index) =>
    element(
      "div",
      {
        class: "part stack",
        role: "group",
        "aria-label": `${noun} ${index + 1}`,
        "data-place": placeOf([...path, index]),
      },
      fieldsOf((key) => [...path, index, key], index),
      element(
        "div",
        {},
        element(
          "button",
          { class: "small danger", onclick: () => remove(index) },
          `Remove this ${noun}`,
        ),
      ),
    );
  const add = ([label, make]) =>
    element("button", { onclick: () => set(path, [...parts, make()], true) }, label);
  const buttons = element("div", { class: "row" }, Object.entries(additions).map(add));
  return element("div", { class: "stack", "data-place": placeOf(path) }, parts.map(part), buttons);
}

// Never a removed part's name: the answers to the two would mix.
export function newName(kind, stem) {
  const used = (setup.names_in_use[kind] ?? []).map((name) => ({ name }));
  return freeName([...draft[kind], ...saved.definition[kind], ...used], stem);
}
