// What survives a reload. Local storage may be blocked, so the tab's history entry holds a copy.
import { config } from "./config.js";

const prefix = `dotlab ${JSON.stringify([config.scope, config.participantId])} `;
const own = { ...window.history.state };

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined; // blocked or full
  }
}

// A preview starts afresh in each tab.
const shared = config.preview ? undefined : attempt(() => window.localStorage);

export function recall(name) {
  return own[prefix + name] ?? attempt(() => JSON.parse(shared.getItem(prefix + name))) ?? null;
}

export function remember(name, value) {
  own[prefix + name] = value;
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
