// The last screen: what happened, and the way back to the recruiter.
import { element } from "../dom.js";
import { config, text } from "./config.js";
import { conclude, paragraph, prose, sheet } from "./screens.js";
import { visitor } from "./visitor.js";
import { ownDataControls } from "./withdrawal.js";

const REDIRECT_AFTER_MS = 4000;

const wayBack = (href) =>
  element("div", {}, element("a", { class: "button primary", href }, text("return")));

// `key` names the title and, unless there is a `message`, the text. The rest is the server's.
export function showEnding(key, { code, redirect, advice, home, debriefing } = {}, message = null) {
  const shownCode = element("strong", { id: "code", translate: "no", dir: "ltr" }, code);
  conclude(
    sheet(
      config.texts[`${key}_title`] ?? text("error_title"),
      element("p", {}, message ?? text(key)),
      debriefing && prose(debriefing),
      code && element("p", { class: "code" }, text("code"), shownCode),
      advice && paragraph(advice),
      redirect && visitor.hasEntered && paragraph("return_needed"),
      (redirect || home) && wayBack(redirect || home),
      ownDataControls(),
    ),
  );
}

// Only someone who chose to leave and has no personal link to keep is sent back unasked.
export function showDeparture(ending, message) {
  showEnding(ending.outcome, ending, message);
  if (!ending.redirect || visitor.hasEntered) return;
  const timer = setTimeout(() => window.location.assign(ending.redirect), REDIRECT_AFTER_MS);
  window.addEventListener("pagehide", () => clearTimeout(timer));
}
