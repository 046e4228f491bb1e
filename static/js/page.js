// What every experimenter page does: copy buttons, confirmations and live regions.
import { shareToken } from "./api.js";
import { keepLive } from "./live.js";

const REPEAT_AFTER_MS = 5000;
const sentAt = new Map();

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // The clipboard exists only on HTTPS and localhost; elsewhere the text stays selected.
  if (!navigator.clipboard) return;
  button.textContent = await navigator.clipboard.writeText(field.value).then(
    () => "Copied",
    () => "Selected",
  );
  setTimeout(() => {
    button.textContent = "Copy";
  }, 1500);
});

// A double click sends a form once. Sending can be stopped, so the form does not stay blocked.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  const isRepeat = performance.now() - sentAt.get(form) < REPEAT_AFTER_MS;
  const question = event.submitter?.dataset.confirm;
  if (isRepeat || (question && !window.confirm(question))) event.preventDefault();
  else sentAt.set(form, performance.now());
});
window.addEventListener("pageshow", () => sentAt.clear());

// A choice by pointer is sent at once. Arrow keys only look through the list, until Enter.
let isBrowsing = false;
document.addEventListener("pointerdown", () => {
  isBrowsing = false;
});
document.addEventListener("keydown", ({ target, key }) => {
  if (!target.matches("[data-submit]")) return;
  isBrowsing = key !== "Enter";
  if (key === "Enter" && "changed" in target.dataset) target.form.requestSubmit();
});
document.addEventListener("focusout", ({ target }) => {
  if (target.matches("[data-submit][data-changed]") && isBrowsing) target.form.requestSubmit();
});
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-choose=all]"))
    for (const box of target.form.querySelectorAll("[data-choose]")) box.checked = target.checked;
  if (!target.matches("[data-submit]")) return;
  target.dataset.changed = "";
  if (!isBrowsing) target.form.requestSubmit();
});

shareToken();
keepLive();
