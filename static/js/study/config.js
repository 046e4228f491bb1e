export const config = JSON.parse(document.getElementById("config").textContent);

// The study's wording for `key`, with each {name} filled in from `values`.
export function text(key, values = {}) {
  return config.texts[key].replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
}

// The page comes in the newest version's words, but a participant stays with their own.
export function adoptWording({ texts, language, direction }) {
  config.texts = texts;
  Object.assign(document.documentElement, { lang: language, dir: direction });
  document.getElementById("offline").textContent = texts.offline;
}
