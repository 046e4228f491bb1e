// Draws the designer, has the server check each edit, and saves.
import { post } from "../api.js";
import { element, serverMarkup } from "../dom.js";
import { changes, draft, setup } from "./draft.js";
import { placeOf } from "./fields.js";
import { offerNewSample } from "./sample.js";
import { SECTIONS } from "./sections.js";

const CHECK_AFTER_MS = 250;
const byId = (id) => document.getElementById(id);
const form = byId("form");
const all = (selector) => [...form.querySelectorAll(selector)];
let [unsaved, timer, checking, checked] = [false];

const section = ([title, fields]) =>
  element("section", { class: "card stack", id: title }, element("h2", {}, title), fields());

function draw() {
  const controls = "input, select, textarea, button";
  const focused = all(controls).indexOf(document.activeElement);
  const open = all("details").map((details) => details.open);
  form.replaceChildren(...Object.entries(SECTIONS).map(section));
  for (const [index, details] of all("details").entries()) details.open = open[index];
  if (checked) showPreviews(checked);
  all(controls)[focused]?.focus({ preventScroll: true });
}

function showPreviews({ previews, patterns }) {
  const tile = ({ name, svg }) => {
    const figure = serverMarkup(svg, { class: "tile" });
    figure.append(name);
    return figure;
  };
  for (const [index, holder] of all("[data-previews]").entries()) {
    const shown = previews[index] ?? [];
    const note = element(
      "p",
      { class: "muted small" },
      `${shown.length} of ${patterns[index] ?? 0} patterns`,
    );
    holder.replaceChildren(element("div", { class: "gallery" }, shown.map(tile)), note);
  }
}

// Each message goes beside the nearest field that the form has for its place.
function showProblems(problems) {
  for (const old of all(".problem:not(.upload)")) old.remove();
  const holders = new Map(
    all("[data-place]")
      .reverse()
      .map((holder) => [holder.dataset.place, holder]),
  );
  const lines = problems.map(({ place, message }) => {
    const nearest = place
      .map((_, dropped) => holders.get(placeOf(place.slice(0, place.length - dropped))))
      .find(Boolean);
    const text = message[0].toUpperCase() + message.slice(1);
    nearest?.append(element("p", { class: "problem" }, text));
    const within = nearest?.closest("section").id;
    return element("p", {}, within && [element("a", { href: `#${within}` }, within), ": "], text);
  });
  byId("problems").replaceChildren(...lines.slice(0, 4));
  byId("problems").hidden = lines.length === 0;
}

const problemsOf = (error) => error.cause?.problems ?? [{ place: [], message: error.message }];

async function check() {
  checking?.abort();
  checking = new AbortController();
  try {
    checked = await post(setup.urls.check, { definition: draft }, checking.signal);
  } catch (error) {
    if (error.name === "AbortError") return;
    byId("summary").textContent = "Not ready to save.";
    return showProblems(problemsOf(error));
  }
  showProblems([]);
  showPreviews(checked);
  const total = checked.patterns.reduce((sum, count) => sum + count);
  byId("summary").textContent =
    `Patterns: ${total}. Trials a person: ${checked.trials.join(" or ")}.${unsaved ? " Not saved yet." : ""}`;
}

async function save() {
  byId("save").disabled = true;
  clearTimeout(timer);
  checking?.abort();
  try {
    await post(setup.urls.save, { definition: draft, version: setup.version });
    unsaved = false;
    window.location.replace(window.location.pathname);
  } catch (error) {
    showProblems(problemsOf(error));
    byId("save").disabled = false;
  }
}

changes.addEventListener("redraw", draw);
changes.addEventListener("rename", () =>
  byId("Conditions").replaceWith(section(["Conditions", SECTIONS.Conditions])),
);
changes.addEventListener("edit", () => {
  unsaved = true;
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_AFTER_MS);
});
window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
byId("save").addEventListener("click", save);
byId("contents").append(
  ...Object.keys(SECTIONS).map((title) => element("a", { href: `#${title}` }, title)),
);
if (byId("new-sample")) offerNewSample(byId("new-sample"), byId("count"));
draw();
check();
