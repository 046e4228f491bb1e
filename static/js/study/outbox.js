// Finished trials wait here, and across reloads, until the server has acknowledged them.
import { forget, namesFrom, recall, remember } from "./memory.js";
import { request } from "./server.js";

const MAX_BODY_LENGTH = 4_000_000;
const SESSION_OVER = ["invalid_token", "study_closed", "screened_out"];

// Rather than lose an enormous trial, drop every second point of its strokes until it fits.
function thinned(body) {
  const long = body.strokes?.some((stroke) => stroke.length > 4);
  if (!long || JSON.stringify(body).length <= MAX_BODY_LENGTH) return body;
  const strokes = body.strokes.map((stroke) => stroke.filter((_, index) => index % 2 === 0));
  return thinned({ ...body, strokes });
}

export class Outbox {
  #waiting = new Set();
  #sending = Promise.resolve();

  // `onConflict` hears that another tab answered first, and `onEnd` that nothing more is taken.
  constructor({ token, participant_id }, onConflict, onEnd) {
    Object.assign(this, {
      token,
      onConflict,
      onEnd,
      prefix: `trial ${JSON.stringify(participant_id)} `,
    });
    const kept = namesFrom(this.prefix).map((name) => Number(name.slice(this.prefix.length)));
    for (const index of kept.sort((a, b) => a - b)) this.#queue(index, recall(this.prefix + index));
    window.addEventListener("beforeunload", (event) => {
      if (this.#waiting.size > 0) event.preventDefault();
    });
  }

  // After `emptied`: whether the server would take no more.
  get isStuck() {
    return this.#waiting.size > 0;
  }

  has(index) {
    return this.#waiting.has(index);
  }

  add(index, body) {
    this.#queue(index, remember(this.prefix + index, thinned(body)));
  }

  // Resolves once all that was added has been sent.
  emptied() {
    return this.#sending;
  }

  discard() {
    for (const name of namesFrom(this.prefix)) forget(name);
    this.#waiting.clear();
  }

  #queue(index, body) {
    this.#waiting.add(index);
    this.#sending = this.#sending.then(() => this.#send(index, body));
  }

  async #send(index, body) {
    try {
      await request("PUT", `/participant/trials/${index}`, body, this.token);
    } catch (refusal) {
      // Kept, in case the study opens again. After any other refusal the trial is asked afresh.
      if (SESSION_OVER.includes(refusal.code)) return this.onEnd(refusal);
      if (refusal.code === "already_stored") await this.onConflict();
    }
    forget(this.prefix + index);
    this.#waiting.delete(index);
  }
}
