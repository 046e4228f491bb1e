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

document.addEventListener("change", (event) => {
  if (event.target.matches("[data-submit]")) event.target.form.requestSubmit();
});

shareToken();
keepLive();
