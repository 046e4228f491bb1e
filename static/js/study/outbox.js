// Finished trials wait here, and across reloads, until the server has acknowledged them.
import { forget, numbersAfter, recall, remember } from "./memory.js";
import { request, thinned } from "./server.js";

const SESSION_OVER = ["invalid_token", "study_closed", "screened_out"];

export class Outbox {
  #waiting = new Set();
  #sending = Promise.resolve();

  // `on` has `stored(index)`, `refused(index, refusal)`, and `end(refusal)` if no more are taken.
  constructor(token, prefix, on) {
    Object.assign(this, { token, prefix, on });
    for (const index of numbersAfter(prefix)) this.#queue(index, recall(prefix + index));
    window.addEventListener("beforeunload", (event) => {
      if ([...this.#waiting].some((index) => recall(prefix + index))) event.preventDefault();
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

  #queue(index, body) {
    this.#waiting.add(index);
    this.#sending = this.#sending.then(() => this.#send(index, body));
  }

  async #send(index, body) {
    if (recall("withdrawing")) return;
    const path = `/participant/trials/${index}`;
    const refusal = await request("PUT", path, body, this.token).then(
      () => null,
      (error) => error,
    );
    // Kept, in case the study opens again.
    if (SESSION_OVER.includes(refusal?.code)) return this.on.end(refusal);
    forget(this.prefix + index);
    this.#waiting.delete(index);
    await (refusal ? this.on.refused(index, refusal) : this.on.stored(index));
  }
}
