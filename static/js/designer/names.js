// The names of sets, conditions and questions.

// `stem`, or `stem` and a number, whichever no part is called yet.
export function freeName(parts, stem) {
  const names = parts.map(({ name }) => name);
  return [stem, ...names.map((_, index) => `${stem}${index + 2}`)].find(
    (name) => !names.includes(name),
  );
}

export const setUsers = ({ conditions, blocks = [] }) => [...conditions, ...blocks];

// Makes the conditions and blocks follow a set to its new name.
export function renameSet(definition, from, to) {
  for (const condition of setUsers(definition)) {
    condition.stimuli &&= condition.stimuli.map((name) => (name === from ? to : name));
  }
}
