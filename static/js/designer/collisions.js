// Takes in what somebody else has saved, and asks only where both changed the same value.
import { element } from "../dom.js";
import { combine, PARTS } from "./combining.js";
import { draft, restart, saved } from "./draft.js";
import { placeOf } from "./fields.js";

const dialog = document.getElementById("collisions");

function heading([first, ...rest]) {
  const words = first in PARTS ? [`${PARTS[first]} “${rest.shift()}”`] : [first];
  const text = [...words, ...rest].join(": ").replaceAll("_", " ");
  return text[0].toUpperCase() + text.slice(1);
}

function described(value, place) {
  const isPart = place.length === 2 && place[0] in PARTS;
  if (isPart) return value ? "Kept, with changes" : "Removed, or changed under another name";
  if (value == null || value.length === 0) return "Left empty";
  if (place.at(-1) === "patterns") return Object.keys(JSON.parse(value)).join(", ");
  if (typeof value === "boolean") return value ? "Yes" : "No";
  return typeof value === "object"
    ? Object.values(value)
        .map((each) => each?.text ?? each)
        .join(", ")
    : String(value);
}

function question({ place, mine, theirs }) {
  const option = (whose, value) =>
    element(
      "label",
      { class: "check tile" },
      element("input", { type: "radio", name: placeOf(place), value: whose, required: true }),
      element("span", {}, element("strong", {}, whose), element("q", {}, described(value, place))),
    );
  const legend = element("legend", {}, heading(place));
  return element(
    "fieldset",
    { class: "options" },
    legend,
    option("Yours", mine),
    option("Theirs", theirs),
  );
}

// Resolves to the answers, or to nothing if the user put it off.
function ask(collisions) {
  dialog.querySelector("[data-questions]").replaceChildren(...collisions.map(question));
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () =>
      resolve(dialog.returnValue && new FormData(dialog.querySelector("form")));
  });
}

// Makes the draft an edit of `latest`. Resolves to what the user should know, or to null if put off.
export async function catchUp(latest) {
  const combined = (yields) => combine(saved.definition, draft, latest.definition, yields);
  let result = combined();
  if (result.collisions.length > 0) {
    const answers = await ask(result.collisions);
    if (!answers) return null;
    result = combined((place) => answers.get(placeOf(place)) === "Theirs");
  }
  restart(latest, result.definition);
  return result.notes;
}
