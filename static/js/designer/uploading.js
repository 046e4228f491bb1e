// Adding files of dots to a set.
import { post } from "../api.js";
import { element } from "../dom.js";
import { announce, get, setup } from "./draft.js";
import { placeOf } from "./fields.js";

// Those under way, which saving waits for. Each resolves to whether it went well.
export const uploads = new Set();
// By set, as the form may be redrawn, and the sets renumbered, while a file is on its way.
const outcomes = new WeakMap();

const counted = (count) => `${count} pattern${count === 1 ? "" : "s"}`;

function mayReplace(names) {
  const listed = names.slice(0, 5).join(", ") + (names.length > 5 ? ", …" : "");
  return window.confirm(`This set has other dots for ${listed}. Replace ${counted(names.length)}?`);
}

async function add(part, files) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  form.append("earlier", new Blob([part.patterns ?? "{}"]));
  const { patterns, details, added, kept, replaced, notices } = await post(setup.urls.upload, form);
  if (replaced.length > 0 && !mayReplace(replaced)) throw new Error("Nothing was added.");
  part.patterns = patterns;
  part.details = Object.fromEntries(
    Object.entries({ ...part.details, ...details }).filter(([, own]) => own),
  );
  const beside = kept ? ` to the ${kept} in this set` : "";
  const also = replaced.length > 0 ? `, and replaced ${replaced.length}` : "";
  return [`Added ${counted(added)}${beside}${also}.`, ...notices].join("\n");
}

function upload(part, files) {
  const report = (text, isFault) => {
    outcomes.set(part, { text, isFault });
    announce(true);
    return !isFault;
  };
  report("Reading…");
  // In turn, as each builds on the one before.
  const done = Promise.all(uploads)
    .then(() => add(part, files))
    .then(report, (error) => report(error.message, true))
    .finally(() => uploads.delete(done));
  uploads.add(done);
}

export function filesField(at) {
  const part = get(at("patterns").slice(0, -1));
  const { text, isFault } = outcomes.get(part) ?? {};
  const input = element("input", {
    type: "file",
    multiple: true,
    onchange: () => input.files.length > 0 && upload(part, [...input.files]),
  });
  function clear() {
    delete part.patterns;
    delete part.details;
    outcomes.delete(part);
    announce(true);
  }
  const hint =
    "CSV, TSV or Excel: columns stimulus, x and y, or a file of x and y for each pattern. Columns colour, size, shape and orientation set each dot's look, and any other that is constant within patterns is a factor.";
  return element(
    "div",
    { class: "field", "data-place": placeOf(at("patterns")) },
    element("label", {}, "Files of dots", input),
    element("span", { class: "hint" }, hint),
    text &&
      element("p", { class: `upload ${isFault ? "problem" : "small"}`, role: "status" }, text),
    part.patterns && element("button", { class: "small", onclick: clear }, "Clear the patterns"),
  );
}
