// The definition being edited, addressed by paths such as ["stimuli", 0, "dots"].
export const setup = JSON.parse(document.getElementById("setup").textContent);
// The version that the draft is an edit of.
export let saved = setup.saved;
export let draft = structuredClone(saved.definition);
// Announces "edit" after any change, and "redraw" when the form must show other fields.
export const changes = new EventTarget();

export const get = (path) => path.reduce((part, key) => part?.[key], draft);

// `undefined` removes the value, so that its default applies.
export function set(path, value, redraw = false) {
  const parent = path.slice(0, -1).reduce((part, key) => {
    part[key] ??= {};
    return part[key];
  }, draft);
  if (value === undefined) delete parent[path.at(-1)];
  else parent[path.at(-1)] = value;
  announce(redraw);
}

export function restart(version, edited = structuredClone(version.definition)) {
  [saved, draft] = [version, edited];
  announce(true);
}

export function announce(redraw) {
  if (redraw) changes.dispatchEvent(new Event("redraw"));
  changes.dispatchEvent(new Event("edit"));
}

function resolved(schema) {
  const inner = schema.anyOf?.find(({ type }) => type !== "null") ?? schema;
  const named = setup.schema.$defs[inner.$ref?.split("/").at(-1)];
  return { ...named, ...inner, ...schema, optional: Boolean(schema.anyOf) };
}

// The part of the JSON Schema that describes the value at `path`.
export function schemaAt(path) {
  const step = (schema, key) =>
    resolved(schema.properties?.[key] ?? schema.items ?? schema.additionalProperties);
  return path.reduce(step, setup.schema);
}
