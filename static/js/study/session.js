// One participant's standing with the server: who they are, and which trials are left.
import { config } from "./config.js";
import { deviceFacts } from "./device.js";
import { recall, remember } from "./memory.js";
import { Outbox } from "./outbox.js";
import { request } from "./server.js";

const TRIALS_AHEAD = 24;

function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

// A personal link carries the key after its #, which browsers keep from servers and their logs.
const linkedKey = new URLSearchParams(window.location.hash.slice(1)).get("key");

export const hasConsented = () => Boolean(linkedKey || recall("consented"));

export function turnAway(reason) {
  const body = { reason, participant_id: config.participantId ?? "", preview: config.preview };
  return request("POST", `/studies/${config.slug}/turnaways`, body);
}

export class Session {
  #stimuli = new Map();
  #loading = Promise.resolve();

  async start(onEnd) {
    this.id = config.participantId ?? remember("id", recall("id") ?? randomText());
    this.key = remember("key", linkedKey ?? recall("key") ?? randomText());
    await this.refresh();
    remember("consented", true);
    this.outbox = new Outbox(this.entry, () => this.refresh().catch(onEnd), onEnd);
    this.left = this.left.filter((index) => !this.outbox.has(index));
  }

  // Enters again, to learn what is stored by now.
  async refresh() {
    const before = this.left;
    this.entry = await request("POST", `/studies/${config.slug}/participants`, {
      participant_id: this.id,
      entry_key: this.key,
      consent: true,
      preview: config.preview,
      details: config.details,
      device: deviceFacts(),
    });
    const missing = new Set(this.entry.missing_trials);
    this.left = before ? this.left.filter((index) => missing.has(index)) : [...missing];
  }

  // For when the server turns out to lack trials that this page thought done.
  async startOver() {
    this.left = undefined;
    await this.refresh();
  }

  save(index, body) {
    this.outbox.add(index, body);
    this.left = this.left.filter((other) => other !== index);
    this.#stimuli.delete(index);
  }

  post(action, body = {}) {
    return request("POST", `/participant/${action}`, body, this.entry.token);
  }

  // Also loads well ahead, so that the study goes on without a connection.
  async stimulus(index) {
    const wanted =
      this.#stimuli.get(index) ?? this.#load([index]).then(() => this.#stimuli.get(index));
    this.#load(this.left.slice(0, TRIALS_AHEAD)).catch(() => {});
    return wanted;
  }

  get personalLink() {
    const link = new URL(window.location.href);
    link.searchParams.set(config.idParameter, this.id);
    link.hash = `key=${this.key}`;
    return link.href;
  }

  #load(indices) {
    const fetchMissing = async () => {
      for (const start of indices) {
        if (this.#stimuli.has(start) || !this.left.includes(start)) continue;
        const page = await request(
          "GET",
          `/participant/trials?start=${start}`,
          undefined,
          this.entry.token,
        );
        for (const [offset, trial] of page.trials.entries())
          this.#stimuli.set(start + offset, trial);
      }
    };
    this.#loading = this.#loading.then(fetchMissing, fetchMissing);
    return this.#loading;
  }
}
