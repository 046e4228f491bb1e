// Every request is safe to repeat, so it is retried until the server answers for itself.
import { config } from "./config.js";

const FIRST_WAIT_MS = 300;
const LONGEST_WAIT_MS = 8000;
const FAILURES_BEFORE_TELLING = 2;
const MAX_BODY_LENGTH = 4_000_000;

export class Refused extends Error {
  constructor({ error, code }) {
    super(error);
    this.code = code;
  }
}

function waitOrReconnect(ms) {
  return new Promise((resolve) => {
    const timer = AbortSignal.timeout(ms * (0.5 + Math.random()));
    timer.addEventListener("abort", resolve);
    window.addEventListener("online", resolve, { signal: timer });
  });
}

// Returns null if the answer did not come from dotlab, or says to come back later.
async function tryOnce(method, path, body, token, timeout) {
  try {
    const response = await fetch(config.api + path, {
      method,
      body: JSON.stringify(body),
      headers: {
        "Content-Type": "application/json",
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      signal: AbortSignal.timeout(timeout),
    });
    const reply = await response.json();
    const final = response.ok || (response.status < 500 && response.status !== 429 && reply.code);
    return final ? { ok: response.ok, reply } : null;
  } catch {
    return null;
  }
}

const failing = new Set();

export async function request(method, path, body, token) {
  const self = Symbol();
  for (let failures = 0; ; failures += 1) {
    // A slow line gets more time with each try.
    const answer = await tryOnce(method, path, body, token, 15000 * Math.min(failures + 1, 8));
    if (answer) failing.delete(self);
    else if (failures >= FAILURES_BEFORE_TELLING) failing.add(self);
    document.body.classList.toggle("offline", failing.size > 0);
    if (answer?.ok) return answer.reply;
    if (answer) throw new Refused(answer.reply);
    await waitOrReconnect(Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_WAIT_MS));
  }
}

// Rather than lose an enormous trial, drop every second point of its strokes until it fits.
export function thinned(body) {
  const long = body.strokes?.some((stroke) => stroke.length > 4);
  if (!long || JSON.stringify(body).length <= MAX_BODY_LENGTH) return body;
  const strokes = body.strokes.map((stroke) => stroke.filter((_, index) => index % 2 === 0));
  return thinned({ ...body, strokes });
}
