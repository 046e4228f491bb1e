// One screen at a time. Those that ask resolve with what the participant chose.
import { element, serverMarkup } from "../dom.js";
import { text } from "./config.js";

// A double click must not act on a screen that has not been seen.
export const SETTLE_MS = 350;

let showing = new AbortController();
let shownAt = 0;
let ended = false;
let sealed = false;

export const hasEnded = () => ended;

function replace(screen) {
  showing.abort();
  showing = new AbortController();
  shownAt = performance.now();
  document.body.classList.toggle("in-trial", screen.matches(".trial"));
  document.getElementById("screen").replaceChildren(screen);
  window.scrollTo(0, 0);
  screen.querySelector("h1").focus({ preventScroll: true });
  return showing.signal;
}

// Returns a signal that is aborted when the screen goes.
export function show(screen) {
  return ended ? AbortSignal.abort() : replace(screen);
}

// Whatever is still under way cannot replace this screen. Nor can a later ending, if it `seals`.
export function conclude(screen, { seals = false } = {}) {
  if (sealed && !seals) return;
  [ended, sealed] = [true, seals];
  document.querySelector("dialog.help")?.remove();
  replace(screen);
}

export function sheet(title, ...content) {
  return element(
    "section",
    { class: "card sheet stack" },
    element("h1", { tabindex: -1 }, title),
    content,
  );
}

export const paragraph = (key, values) => element("p", {}, text(key, values));

export const prose = (html) => serverMarkup(html, { class: "prose" });

// Takes away what was just pressed, unless `promise` is as good as kept.
export async function waitFor(promise, screen = sheet(text("waiting"))) {
  const timer = setTimeout(show, 0, screen);
  try {
    return await promise;
  } finally {
    clearTimeout(timer);
  }
}

// The first is the main one.
export function buttons(keys, onChoice) {
  const choose = (key) => (event) =>
    (event.detail > 1 && performance.now() - shownAt < SETTLE_MS) || onChoice(key);
  const button = (key, index) =>
    element("button", { class: index === 0 && "primary", onclick: choose(key) }, text(key));
  return element("div", { class: "row" }, keys.map(button));
}

// Resolves with the text key of the button that was pressed.
export function ask(title, content, keys, below) {
  return new Promise((resolve) => show(sheet(title, content, buttons(keys, resolve), below)));
}

// Focus starts on the heading, so that a long dialog opens at its top.
export function askInDialog(name, content, keys) {
  return new Promise((resolve) => {
    const heading = element("h2", { tabindex: -1, autofocus: true }, text(name));
    const dialog = element(
      "dialog",
      { class: `card ${name}`, "aria-label": text(name) },
      element("div", { class: "stack" }, heading, content),
      buttons(keys, (key) => dialog.close(key)),
    );
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
    document.body.append(dialog);
    dialog.showModal();
  });
}
