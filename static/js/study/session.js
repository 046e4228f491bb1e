// One participant's standing with the server: which trials are left, and what they must be told.
import { adoptWording, config, text } from "./config.js";
import { deviceFacts } from "./device.js";
import { Drafts } from "./drafts.js";
import { Outbox } from "./outbox.js";
import { request } from "./server.js";
import { loadTasks } from "./tasks/index.js";
import { visitor } from "./visitor.js";

const TRIALS_AHEAD = 24;

// Each block's settings, with the scripts that it needs: the connection may be gone by its turn.
async function readyBlocks({ blocks, zoomable, calibrate_mm }) {
  const asks = blocks.some((block) => block.trial_questions.length > 0);
  const [asking] = await Promise.all([
    asks && import("./asking.js"),
    loadTasks(blocks.map(({ task }) => task)),
  ]);
  return blocks.map((block) => ({ ...block, zoomable, calibrate_mm, asking }));
}

// It dispatches "notice" when there is something new in `notices`.
export class Session extends EventTarget {
  notices = [];
  #stimuli = new Map();
  #loading = Promise.resolve();

  // `onEnd` hears of a refusal after which nothing more is taken.
  async start(onEnd) {
    const entry = await this.#enter();
    if (entry.own_page) adoptWording(entry.own_page);
    config.device = entry.device;
    if (entry.questions.length > 0) this.questionnaire = await import("./questionnaire.js");
    this.blocks = await readyBlocks(entry);
    this.drafts = new Drafts(
      entry,
      this.nameFor("draft"),
      (index) => this.blockOf(index).exposure_ms,
    );
    this.outbox = new Outbox(entry.token, this.nameFor("trial"), {
      stored: (index) => this.drafts.drop(index),
      refused: (index, refusal) => this.#onRefused(index, refusal).catch(onEnd),
      end: onEnd,
    });
    this.left = entry.missing_trials.filter((index) => !this.outbox.has(index));
  }

  blockOf(index) {
    return this.blocks.find(({ end }) => index < end);
  }

  // The start of a name in the browser's memory that belongs to this attempt alone.
  nameFor(kind) {
    const { participant_id: id, attempt } = this.entry;
    return `${kind} ${JSON.stringify(attempt > 1 ? [id, attempt] : id)} `;
  }

  // Enters again, to learn what is stored by now.
  async refresh() {
    const done = this.entry.attempt;
    const { missing_trials: missing, attempt } = await this.#enter();
    if (attempt !== done) window.location.reload();
    this.left = missing.filter((index) => !this.outbox.has(index));
  }

  tell(message) {
    this.notices.push(message);
    this.dispatchEvent(new Event("notice"));
  }

  save(index, body) {
    this.outbox.add(index, body);
    this.drafts.empty(index);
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

  async #enter() {
    this.entry = await visitor.enter({
      consent_digest: config.consentDigest,
      device: deviceFacts(),
    });
    return this.entry;
  }

  async #onRefused(index, { code }) {
    await this.refresh();
    const key = code === "already_stored" ? "answered_elsewhere" : "not_stored";
    this.tell(text(key, { number: index + 1 }));
  }

  #load(indices) {
    const fetchMissing = async () => {
      for (const start of indices) {
        if (this.#stimuli.has(start) || !this.left.includes(start)) continue;
        const path = `/participant/trials?start=${start}`;
        const page = await request("GET", path, undefined, this.entry.token);
        for (const [offset, trial] of page.trials.entries())
          this.#stimuli.set(start + offset, trial);
      }
    };
    this.#loading = this.#loading.then(fetchMissing, fetchMissing);
    return this.#loading;
  }
}
