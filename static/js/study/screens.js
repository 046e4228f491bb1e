// The screens between trials. Each shows itself, and resolves with what the participant chose.
import { element, serverMarkup } from "../dom.js";
import { config, text } from "./config.js";

let ended = false;

export function show(screen) {
  if (ended) return;
  document.getElementById("screen").replaceChildren(screen);
  window.scrollTo(0, 0);
  screen.querySelector("h1").focus({ preventScroll: true });
}

export function sheet(title, ...content) {
  return element(
    "section",
    { class: "card sheet stack" },
    element("h1", { tabindex: -1 }, title),
    content,
  );
}

// The last screen: whatever is still under way cannot replace it.
export function showFinal(key, message = text(key)) {
  const title = config.texts[`${key}_title`] ?? text("error_title");
  show(sheet(title, element("p", {}, message)));
  ended = true;
  for (const dialog of document.querySelectorAll("dialog")) dialog.remove();
}

export const prose = (html) => serverMarkup(html, { class: "prose" });

function buttons(keys, onChoice) {
  const button = (key, index) =>
    element("button", { class: index === 0 && "primary", onclick: () => onChoice(key) }, text(key));
  return element("div", { class: "row" }, keys.map(button));
}

// Resolves with the text key of the button that was pressed. The first is the main one.
export function ask(title, content, ...keys) {
  return new Promise((resolve) => show(sheet(title, content, buttons(keys, resolve))));
}

export function askInDialog(label, content, ...keys) {
  return new Promise((resolve) => {
    const dialog = element("dialog", { class: "card", "aria-label": label });
    dialog.append(
      element(
        "div",
        { class: "stack" },
        content,
        buttons(keys, (key) => dialog.close(key)),
      ),
    );
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
    document.body.append(dialog);
    dialog.showModal();
  });
}
