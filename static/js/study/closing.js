// The closing page, and withdrawal.
import { element } from "../dom.js";
import { text } from "./config.js";
import { askInDialog, prose, sheet, show, showFinal } from "./screens.js";

const REDIRECT_AFTER_MS = 4000;
let redirectTimer;

async function withdraw(session) {
  clearTimeout(redirectTimer);
  const question = element("p", {}, text("withdraw_question"));
  const choice = await askInDialog(text("withdraw"), question, "cancel", "withdraw_confirm");
  if (choice !== "withdraw_confirm") return;
  try {
    await session.post("withdrawal", { secret: session.entry.withdrawal_secret });
  } catch (refusal) {
    // The token dies with the withdrawal, so this is what a retry after a lost reply gets.
    if (refusal.code !== "invalid_token") throw refusal;
  }
  session.outbox.discard();
  showFinal("withdrawn");
}

// Only the browser that first entered, or its personal link, holds the secret.
export function ownDataControls(session) {
  if (!session?.entry.withdrawal_secret) return null;
  const link = element("input", {
    readonly: true,
    value: session.personalLink,
    onfocus: () => link.select(),
  });
  const button = element(
    "button",
    { class: "danger small", onclick: () => withdraw(session) },
    text("withdraw"),
  );
  return element(
    "div",
    { class: "aside stack" },
    element("label", {}, text("personal_link"), link),
    element("div", {}, button),
  );
}

// With `leave`, the page follows its redirect by itself, unless there is a debriefing to read.
export function showClosing({ outcome, code, redirect, debriefing }, { session, message, leave }) {
  show(
    sheet(
      text(`${outcome}_title`),
      element("p", {}, message ?? text(outcome)),
      debriefing && prose(debriefing),
      code &&
        element("p", { class: "code" }, text("code"), element("strong", { id: "code" }, code)),
      redirect &&
        element(
          "div",
          {},
          element("a", { class: "button primary", href: redirect }, text("return")),
        ),
      ownDataControls(session),
    ),
  );
  if (redirect && leave && !debriefing) {
    redirectTimer = setTimeout(() => window.location.assign(redirect), REDIRECT_AFTER_MS);
  }
}
