// Withdrawing, from wherever the participant is.
import { element } from "../dom.js";
import { text } from "./config.js";
import { forget, namesFrom, recall, remember } from "./memory.js";
import { askInDialog, conclude, paragraph, sheet } from "./screens.js";
import { visitor } from "./visitor.js";

const end = (key) => conclude(sheet(text(`${key}_title`), paragraph(key)), { seals: true });

// The wish is remembered, so that the next visit carries out what a lost connection held up.
export const wishesToWithdraw = () => Boolean(recall("withdrawing")) && visitor.canWithdraw;

export function forgetWork() {
  for (const name of ["trial ", "draft ", "replies "].flatMap(namesFrom)) forget(name);
}

export async function withdraw() {
  const staying = new AbortController();
  remember("withdrawing", true);
  end("withdrawing");
  forgetWork();
  window.addEventListener("beforeunload", (event) => event.preventDefault(), {
    signal: staying.signal,
  });
  try {
    await visitor.post("withdrawals");
    end("withdrawn");
  } catch (refusal) {
    // A deleted study has taken their answers with it.
    end(refusal.code === "unknown_study" ? "withdrawn" : "error");
  }
  staying.abort();
}

async function confirm() {
  const keys = ["cancel", "withdraw_confirm"];
  const choice = await askInDialog("withdraw", paragraph("withdraw_question"), keys);
  if (choice === "withdraw_confirm") await withdraw();
}

// Only the browser that first entered, or its personal link, holds the key.
export function ownDataControls() {
  if (!visitor.hasEntered) return null;
  if (!visitor.canWithdraw) {
    const damaged = visitor.cameByPersonalLink && paragraph("link_damaged");
    return element("div", { class: "aside stack muted" }, damaged, paragraph("withdraw_elsewhere"));
  }
  const link = element("input", {
    readonly: true,
    dir: "ltr",
    value: visitor.personalLink,
    onfocus: () => link.select(),
  });
  const button = element("button", { class: "danger small", onclick: confirm }, text("withdraw"));
  return element(
    "div",
    { class: "aside stack" },
    element("label", {}, text("personal_link"), link),
    element("div", {}, button),
  );
}
