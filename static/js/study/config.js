export const config = JSON.parse(document.getElementById("config").textContent);

// The study's wording for `key`, with each {name} filled in from `values`.
export function text(key, values = {}) {
  return config.texts[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}
