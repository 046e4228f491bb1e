// The designer's section for recruitment.
import { element } from "../dom.js";
import { get } from "./draft.js";
import { choice, grid, line, number, placeOf, toggle } from "./fields.js";

const SERVICES = {
  anonymous: "An anonymous link",
  prolific: "Prolific",
  sona: "SONA",
  connect: "CloudResearch Connect",
};
const ADVICE = {
  anonymous: "Each person gets their own completion code, unless you set one.",
  prolific: "Paste Prolific's completion code below. People are sent back with it.",
  sona: "Copy the three values from the study's server-side completion URL in SONA.",
  connect: "Paste Connect's redirect address or completion code below.",
};
const OUTCOMES = {
  no_consent: "No consent",
  incompatible_device: "Unsuitable device",
  screened_out: "Screened out",
  failed_attention: "Failed attention checks",
  turned_away: "No place (full, paused or closed)",
};

const at = (...keys) => ["recruitment", ...keys];

function ending(outcome, name) {
  return [
    line(at("endings", outcome, "code"), `${name}: code`, { hint: "" }),
    line(at("endings", outcome, "redirect"), `${name}: redirect`, {
      hint: "",
      placeholder: "https://…",
    }),
  ];
}

function sona() {
  const switched = toggle(at("sona"), "Grant credit from the server", {
    on: {},
    off: null,
    whole: true,
    hint: "",
  });
  const fields = () => [
    line(at("sona", "site"), "SONA site"),
    number(at("sona", "experiment_id"), "Experiment ID"),
    line(at("sona", "credit_token"), "Credit token"),
  ];
  return [switched, get(at("sona")) && fields()];
}

export function recruitingSection() {
  const service = get(at("service"));
  const others = Object.entries(OUTCOMES).map(([outcome, name]) => grid(ending(outcome, name)));
  const more = element(
    "div",
    { class: "stack spaced" },
    others,
    grid(line(at("id_parameter"), "ID parameter")),
  );
  return element(
    "div",
    { class: "stack", "data-place": placeOf(at()) },
    grid(
      choice(at("service"), "Recruit through", { names: SERVICES, hint: ADVICE[service] }),
      number(["target"], "Participants wanted", { placeholder: "no limit" }),
      number(["abandon_after_minutes"], "Minutes until abandoned", { placeholder: "automatic" }),
      (service === "sona" || get(at("sona"))) && sona(),
    ),
    grid(ending("completed", "Completed")),
    element(
      "details",
      {},
      element("summary", {}, "Other outcomes, and the link's parameter"),
      more,
    ),
  );
}
