// Trials that are begun. That a timed one has a draft at all means that its dots have been shown.
import { pause } from "../dom.js";
import { forget, numbersAfter, recall, remember } from "./memory.js";
import { request, thinned } from "./server.js";

const REST_MS = 300;

const workIn = (draft) => (draft ? (draft.actions?.length ?? 0) : -1);

export class Drafts {
  #unsent = new Map();
  #sending = false;

  constructor(entry, prefix, isTimed) {
    Object.assign(this, { entry, prefix, isTimed });
    const missing = new Set(entry.missing_trials);
    for (const index of new Set([...numbersAfter(prefix), ...Object.keys(entry.drafts)])) {
      if (!missing.has(Number(index))) this.drop(index);
    }
    for (const index of missing) {
      const [here, there] = [this.get(index), entry.drafts[index]];
      const draft = workIn(there) > workIn(here) ? there : here;
      if (draft) remember(prefix + index, { ...draft, reloads: (draft.reloads ?? 0) + 1 });
      if (workIn(here) > Math.max(workIn(there), 0)) this.#share(index, here);
    }
  }

  get(index) {
    return recall(this.prefix + index);
  }

  // Only new work is shared: a page that was left open must not undo what another browser did.
  keep(index, draft) {
    const isNew = this.isTimed(index)
      ? !this.get(index)
      : workIn(draft) > Math.max(workIn(this.get(index)), 0);
    remember(this.prefix + index, draft);
    if (isNew) this.#share(index, draft);
  }

  // The work has gone to the outbox. That it was begun stays known until it is stored.
  empty(index) {
    remember(this.prefix + index, {});
    this.#unsent.delete(index);
  }

  drop(index) {
    forget(this.prefix + index);
  }

  // The server hears of it where another browser must: in long annotation work, or when timed.
  #share(index, draft) {
    const [timed, isAnnotation] = [this.isTimed(index), this.entry.zoomable];
    if (timed || isAnnotation) this.#unsent.set(index, timed ? {} : draft);
    this.#send();
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    for (const [index, draft] of this.#unsent) {
      this.#unsent.delete(index);
      if (recall("withdrawing")) continue;
      // A refusal that matters meets the finished trial too.
      const path = `/participant/drafts/${index}`;
      await request("PUT", path, thinned(draft), this.entry.token).catch(() => {});
      if (!this.isTimed(index)) await pause(REST_MS);
    }
    this.#sending = false;
  }
}
