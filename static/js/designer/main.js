// Draws the designer, keeps each edit, and saves.
import { post } from "../api.js";
import { element } from "../dom.js";
import { catchUp } from "./collisions.js";
import { same } from "./combining.js";
import { changes, draft, restart, saved, setup } from "./draft.js";
import { checkSoon, say, showFailure, showPreviews } from "./feedback.js";
import { forget, keep, recover } from "./keeping.js";
import { offerNewSample } from "./sample.js";
import { SECTIONS } from "./sections.js";
import { uploads } from "./uploading.js";

const byId = (id) => document.getElementById(id);
const form = byId("form");
const all = (selector) => [...form.querySelectorAll(selector)];
let [unsaved, latest] = [false, setup.saved];

const section = ([title, fields]) =>
  element("section", { class: "card stack", id: title }, element("h2", {}, title), fields());

function draw() {
  const controls = "input, select, textarea, button";
  const focused = all(controls).indexOf(document.activeElement);
  const open = new Map(all("details").map((details) => [details.dataset.fold, details.open]));
  form.replaceChildren(...Object.entries(SECTIONS).map(section));
  for (const details of all("details"))
    details.open = open.get(details.dataset.fold) ?? details.open;
  showPreviews();
  all(controls)[focused]?.focus({ preventScroll: true });
}

async function onEdit() {
  unsaved = !same(draft, saved.definition);
  byId("unsaved").hidden = !unsaved;
  checkSoon();
  const isKept = await (unsaved ? keep() : forget());
  byId("kept").textContent = isKept
    ? "Your edits are kept in this browser."
    : "This browser cannot keep your edits, so leave this page open.";
}

async function send(combined = false) {
  try {
    await post(setup.urls.save, { definition: draft, version: saved.version, combined });
    return true;
  } catch (error) {
    if (error.cause?.code !== "outdated_edit") throw error;
    latest = error.cause.saved;
    const notes = await catchUp(latest);
    if (notes?.length === 0) return send(true);
    if (notes) say(`${notes.join(" ")} Look it over, then save again.`);
    return false;
  }
}

function setSaving(saving) {
  form.inert = byId("save").disabled = saving;
  byId("save").textContent = saving ? "Saving…" : "Save";
}

async function save() {
  setSaving(true);
  try {
    if ((await Promise.all(uploads)).every(Boolean) && (await send())) {
      unsaved = false;
      await forget();
      window.history.replaceState(null, "", window.location.pathname);
      return window.location.reload();
    }
    checkSoon();
  } catch (error) {
    showFailure(error);
  }
  setSaving(false);
}

function discard() {
  if (!window.confirm("Discard your unsaved edits?")) return;
  restart(latest);
  say("");
}

async function restore(kept) {
  restart(kept.saved, kept.draft);
  const notes = saved.version === latest.version ? [] : await catchUp(latest);
  if (unsaved) say(["Your unsaved edits are back.", ...(notes ?? [])].join(" "));
}

changes.addEventListener("redraw", draw);
changes.addEventListener("edit", onEdit);
for (const event of ["online", "newtoken"]) window.addEventListener(event, checkSoon);
window.addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
byId("contents").append(
  ...Object.keys(SECTIONS).map((title) => element("a", { href: `#${title}` }, title)),
);
if (byId("new-sample")) offerNewSample(byId("new-sample"), byId("count"));
const kept = await recover();
if (kept) restore(kept);
else draw();
checkSoon();
byId("save").addEventListener("click", save);
byId("discard").addEventListener("click", discard);
setSaving(false);
