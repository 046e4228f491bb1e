// What the server says about the draft: its problems, its size and its pictures.
import { post } from "../api.js";
import { element, pause, serverMarkup } from "../dom.js";
import { draft, saved, setup } from "./draft.js";
import { placeOf } from "./fields.js";

const CHECK_AFTER_MS = 250;
const byId = (id) => document.getElementById(id);
const all = (selector) => [...byId("form").querySelectorAll(selector)];
let [timer, isChecking, isDue, checked] = [];

export function say(text) {
  const dismiss = element("button", { class: "link", onclick: () => say("") }, "Dismiss");
  byId("note").replaceChildren(text, " ", dismiss);
  byId("note").hidden = !text;
}

export function showPreviews() {
  const tile = ({ name, svg }) => {
    const figure = serverMarkup(svg, { class: "tile" });
    figure.append(name);
    return figure;
  };
  for (const [index, holder] of checked ? all("[data-previews]").entries() : []) {
    const shown = checked.previews[index] ?? [];
    const note = element(
      "p",
      { class: "muted small" },
      `${shown.length} of ${checked.patterns[index] ?? 0} patterns`,
    );
    holder.replaceChildren(element("div", { class: "gallery" }, shown.map(tile)), note);
  }
}

function showLines(lines) {
  byId("problems").replaceChildren(...lines.slice(0, 4));
  byId("problems").hidden = lines.length === 0;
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
    nearest?.closest("details")?.setAttribute("open", "");
    const within = nearest?.closest("section").id;
    const label = nearest?.matches(".field") && nearest.querySelector("legend, label");
    const link = within && element("a", { href: `#${within}` }, label?.firstChild?.data ?? within);
    return element("p", {}, link && [link, ": "], text);
  });
  showLines(lines);
}

export function showFailure({ cause, message }) {
  byId("summary").textContent = cause?.problems ? "Not ready to save." : "Not checked.";
  if (cause?.problems) return showProblems(cause.problems);
  const signIn = element("a", { href: setup.urls.login, target: "_blank" }, "Sign in");
  showLines([element("p", {}, message, cause?.code === "unauthorized" && [" ", signIn])]);
}

function showFindings(findings) {
  checked = findings;
  showProblems([]);
  showPreviews();
  const total = checked.patterns.reduce((sum, count) => sum + count);
  byId("outline").replaceChildren(...checked.outline.map((step) => element("li", {}, step)));
  const trials = checked.trials.join(" or ");
  byId("summary").textContent = `Patterns: ${total}. Trials a person: ${trials}.`;
}

// One at a time: the server would go on with a request that the page had given up.
async function check() {
  isDue = isChecking;
  if (isChecking) return;
  isChecking = true;
  const show = await post(setup.urls.check, { definition: draft, version: saved.version }).then(
    (findings) => () => showFindings(findings),
    (error) => () => showFailure(error),
  );
  // Moving things in the middle of a click would lose it.
  while (document.querySelector(":is(button, a, summary, label.check):active")) await pause(50);
  isChecking = false;
  if (isDue) check();
  else if (!byId("form").inert) show();
}

export function checkSoon() {
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_AFTER_MS);
}
