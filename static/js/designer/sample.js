// The choice between carrying on a running study's count and starting a new sample.
import { changes, draft, saved, set } from "./draft.js";

function consequence(isNew) {
  const wanted = typeof draft.target === "number" && draft.target;
  if (!isNew)
    return `Those who took part still count${wanted ? ` towards the ${wanted} wanted` : ""}.`;
  const admitted = wanted ? `, so up to ${wanted} more people are admitted` : "";
  return `The count starts again from 0${admitted}. Earlier answers are kept.`;
}

export function offerNewSample(box, note) {
  function show() {
    box.checked = draft.sample > saved.definition.sample;
    note.className = box.checked ? "small notice warning" : "small muted";
    note.textContent = consequence(box.checked);
  }
  box.addEventListener("change", () =>
    set(["sample"], saved.definition.sample + Number(box.checked)),
  );
  changes.addEventListener("edit", show);
  show();
}
