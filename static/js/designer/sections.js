// Which fields the designer shows, section by section.
import { element } from "../dom.js";
import { draft, setup } from "./draft.js";
import { fold, grid, line, number, paragraph, several } from "./fields.js";
import { blocksSection, conditionsSection, procedureSection, taskSection } from "./procedure.js";
import { questionnaire } from "./questions.js";
import { recruitingSection } from "./recruiting.js";
import { stimuliSection } from "./stimuli.js";

const participants = () => [
  grid(
    paragraph(["consent"], "Consent", {
      placeholder: setup.texts.consent,
      hint: "Markdown. Replace the built-in text by the one that your ethics board approved.",
    }),
    paragraph(["instructions"], "Instructions", {
      placeholder: setup.texts[`instructions_${draft.task}`],
    }),
    paragraph(["debriefing"], "Debriefing", { rows: 2 }),
  ),
  fold(
    "Devices and screens",
    "study",
    grid(
      several(["device", "pointers"], "Input devices", ["mouse", "touch", "pen"], { hint: "" }),
      number(["device", "min_width"], "Minimum window width", { hint: "In CSS pixels." }),
      number(["device", "min_height"], "Minimum window height", { hint: "In CSS pixels." }),
      number(["device", "calibrate_mm"], "Calibrated size in mm", {
        placeholder: "no calibration",
      }),
    ),
  ),
  element("h3", {}, "Questionnaire"),
  questionnaire(),
];

function translation() {
  const entry = ([key, builtIn]) =>
    paragraph(["texts", key], key, {
      rows: builtIn.length > 120 ? 4 : 1,
      placeholder: builtIn,
      hint: "",
      whole: builtIn.length > 28,
    });
  const all = grid(Object.entries(setup.texts).map(entry));
  return [grid(line(["language"], "Language")), fold("Replace the built-in texts", "study", all)];
}

export const SECTIONS = {
  Study: taskSection,
  Stimuli: stimuliSection,
  Blocks: blocksSection,
  Conditions: conditionsSection,
  Procedure: procedureSection,
  Participants: participants,
  Recruitment: recruitingSection,
  Translation: translation,
};
