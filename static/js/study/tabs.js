// A browser works in one tab at a time: the one that entered last.
import { config, text } from "./config.js";
import { attempt, prefix } from "./memory.js";
import { buttons, conclude, hasEnded, paragraph, sheet } from "./screens.js";

const channel = config.preview ? null : attempt(() => new BroadcastChannel(prefix));

channel?.addEventListener("message", () => {
  if (hasEnded()) return;
  const takeBack = buttons(["continue_here"], () => window.location.reload());
  conclude(sheet(text("other_tab_title"), paragraph("other_tab"), takeBack));
});

export const claimTab = () => channel?.postMessage("mine");
