// Who is at this page: their ID, and the key that shows that they are who first entered.
import { config } from "./config.js";
import { recall, remember } from "./memory.js";
import { request } from "./server.js";

const KEY = /^[\w-]{16,200}$/;

// A personal link carries the key after its #, which browsers keep from servers and their logs.
const linkedKey = new URLSearchParams(window.location.hash.slice(1)).get("key");
window.addEventListener("hashchange", () => window.location.reload());

function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const visitor = {
  canWithdraw: false,
  hasEntered: false,
  cameByPersonalLink:
    linkedKey !== null || new URLSearchParams(window.location.search).has("personal"),

  get id() {
    return config.participantId ?? recall("id");
  },

  // `personal` comes first, so that a link that is cut short is not taken for a newcomer's.
  get personalLink() {
    const query = new URLSearchParams({ personal: 1, [config.idParameter]: this.id });
    if (config.preview) query.set("preview", config.preview);
    return new URL(`?${query}#key=${recall("key")}`, window.location.href).href;
  },

  post(action, fields = {}) {
    return request("POST", `/studies/${config.slug}/${action}`, {
      participant_id: this.id,
      entry_key: KEY.test(recall("key")) ? recall("key") : null,
      preview: config.preview,
      details: config.details,
      ...fields,
    });
  },

  // Asks where they stand. A link's key replaces this browser's only if the server knows it.
  async arrive() {
    const linked = KEY.test(linkedKey) && (await this.post("arrivals", { entry_key: linkedKey }));
    if (linked.can_withdraw) remember("key", linkedKey);
    const standing = linked.can_withdraw ? linked : await this.post("arrivals");
    this.canWithdraw = standing.can_withdraw;
    this.hasEntered = standing.refusal !== "withdrawn" && (standing.known || this.canWithdraw);
    return standing;
  },

  // Nothing is kept in the browser until they have agreed.
  async enter(fields) {
    if (!this.id) remember("id", randomText());
    if (!KEY.test(recall("key"))) remember("key", randomText());
    const entry = await this.post("participants", { consent: true, ...fields });
    this.canWithdraw = Boolean(entry.withdrawal_secret);
    this.hasEntered = true;
    return entry;
  },
};
