// What survives a reload. Local storage may be blocked, so the tab's history entry holds a copy.
import { config } from "./config.js";

export function attempt(action) {
  try {
    return action();
  } catch {
    return undefined; // blocked or full
  }
}

const own = { ...window.history.state };
// A preview starts afresh in each tab.
const shared = config.preview ? undefined : attempt(() => window.localStorage);

// Another tab may have written since this one did.
const read = (key) => attempt(() => JSON.parse(shared.getItem(key))) ?? own[key] ?? null;
const prefixFor = (id) => `dotlab ${JSON.stringify([config.scope, id])} `;
// The personal link of this browser's anonymous participant leads to the same memory.
const isOwnLink = read(`${prefixFor(null)}id`) === config.participantId;

export const prefix = prefixFor(isOwnLink ? null : config.participantId);

export const recall = (name) => read(prefix + name);

export function remember(name, value) {
  own[prefix + name] = value;
  attempt(() => shared.removeItem(prefix + name)); // if there is no room, the old value must go
  attempt(() => shared.setItem(prefix + name, JSON.stringify(value)));
  attempt(() => window.history.replaceState(own, ""));
  return value;
}

export function forget(name) {
  delete own[prefix + name];
  attempt(() => shared.removeItem(prefix + name));
  attempt(() => window.history.replaceState(own, ""));
}

export function namesFrom(start) {
  const keys = new Set([...Object.keys(own), ...(attempt(() => Object.keys(shared)) ?? [])]);
  return [...keys]
    .filter((key) => key.startsWith(prefix + start))
    .map((key) => key.slice(prefix.length));
}

// The numbers that follow `start` in names, lowest first.
export const numbersAfter = (start) =>
  namesFrom(start)
    .map((name) => Number(name.slice(start.length)))
    .filter(Number.isInteger)
    .sort((a, b) => a - b);
