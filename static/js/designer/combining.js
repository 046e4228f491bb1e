// Combines two people's edits of one definition, value by value.
import { freeName, renameSet } from "./names.js";

// The lists whose parts are told apart by their names.
export const PARTS = {
  stimuli: "set",
  conditions: "condition",
  blocks: "block",
  trial_questions: "trial question",
  questionnaire: "question",
};

const isNested = (value) => typeof value === "object" && value !== null;
const isGroup = (value) => isNested(value) && !Array.isArray(value);
const keysOf = (...groups) => [...new Set(groups.flatMap(Object.keys))];

export const same = (a, b) =>
  isNested(a) && isNested(b)
    ? keysOf(a, b).every((key) => same(a[key], b[key]))
    : (a ?? null) === (b ?? null);

// The parts by their name in `base`. One that differs from a missing part in name only is renamed.
function byOrigin(parts, base) {
  const missing = base.filter(({ name }) => !parts.some((part) => part.name === name));
  const found = new Map();
  for (const part of parts) {
    const isRenamed = (old) => !found.has(old.name) && same(old, { ...part, name: old.name });
    let origin = (base.find(({ name }) => name === part.name) ?? missing.find(isRenamed) ?? part)
      .name;
    while (found.has(origin)) origin += "\n";
    found.set(origin, part);
  }
  return found;
}

// Both may have added a part under one name, such as the suggested one. Mine then gets another.
function setApart(base, mine, theirs) {
  return Object.entries(PARTS).flatMap(([kind, noun]) =>
    mine[kind].flatMap((part) => {
      const named = ({ name }) => name === part.name;
      const rival = !base[kind].some(named) && theirs[kind].find(named);
      if (!rival || same({ ...rival, ...part }, rival)) return [];
      const name = freeName([...base[kind], ...mine[kind], ...theirs[kind]], part.name);
      if (kind === "stimuli") renameSet(mine, part.name, name);
      part.name = name;
      return `You both added a ${noun} named “${rival.name}”. Yours is now “${name}”.`;
    }),
  );
}

// Each collision is {place, mine, theirs}. Mine stands there, unless `yields(place)`.
export function combine(base, myEdit, theirs, yields = () => false) {
  const [mine, collisions] = [structuredClone(myEdit), []];
  const notes = setApart(base, mine, theirs);

  function value(old, own, other, place) {
    if (same(own, other) || same(own, old)) return other;
    if (same(other, old)) return own;
    if (place.length === 1 && place[0] in PARTS) return parts(old, own, other, place);
    if (isGroup(own) && isGroup(other)) {
      const inner = (key) => [key, value(old?.[key], own[key], other[key], [...place, key])];
      return Object.fromEntries(keysOf(own, other).map(inner));
    }
    collisions.push({ place, mine: own, theirs: other });
    return yields(place) ? other : own;
  }

  function parts(...sides) {
    const place = sides.pop();
    const [old, own, other] = sides.map((side) => byOrigin(side, sides[0]));
    return [...new Set([...other.keys(), ...own.keys()])]
      .map((name) => value(old.get(name), own.get(name), other.get(name), [...place, name]))
      .filter(Boolean);
  }

  const definition = structuredClone(value(base, mine, theirs, []));
  // One may have chosen a set for a condition while the other renamed it.
  const isSet = (wanted) => definition.stimuli.some(({ name }) => name === wanted);
  for (const side of [mine, theirs]) {
    for (const [origin, { name }] of byOrigin(side.stimuli, base.stimuli)) {
      if (!isSet(origin) && isSet(name)) renameSet(definition, origin, name);
    }
  }
  return { definition, collisions, notes };
}
