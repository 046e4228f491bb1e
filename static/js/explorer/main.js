// The explorer: whenever the dots or the model change, ask the server for a new scene.
import { post } from "../api.js";
import { element, pause } from "../dom.js";
import { Dots } from "./dots.js";
import { Viewer } from "./viewer.js";

const byId = (id) => document.getElementById(id);
const addresses = byId("explorer").dataset;
const start = JSON.parse(addresses.start);
const form = byId("model");
const field = { frame: start.frame, geometry: start.geometry, whole: start.grid !== null };
const dots = new Dots(byId("board"), byId("dots"), field, refresh);
const viewer = new Viewer(dots, start.people);
let latest = new AbortController();

function chosenModel() {
  const levels = [...form.querySelectorAll("#factors :checked")].map((input) => input.value);
  return form.elements.model.value || ["code", ...levels].join("-");
}

function showChoice() {
  const option = form.elements.model.selectedOptions[0];
  byId("summary").textContent = `${option.dataset.summary}.`;
  byId("factors").hidden = option.value !== "";
  if (start.grid) byId("grid").hidden = !("grid" in option.dataset);
  for (const input of document.querySelectorAll(".source [name=model]")) {
    input.value = chosenModel();
  }
  const address = new URL(location);
  address.searchParams.set("model", chosenModel());
  history.replaceState(history.state, "", address);
}

function say(problem) {
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
}

async function fetchScene(signal) {
  const grid = form.elements.grid?.checked ? start.grid : null;
  const { frame, study } = start;
  const wanted = { model: chosenModel(), points: [...dots.points], frame, grid, study };
  // The first pause lets a run of edits end before any work is asked for.
  for (let wait = 60; ; wait = Math.min(wait * 1.2, 1500)) {
    await pause(wait);
    const reply = await post(addresses.scene, wanted, signal);
    if (reply.scene) return reply.scene;
    if (reply.problem) throw new Error(reply.problem);
    if (!reply.worker_alive && wait > 500) say("Waiting for a worker: none seems to be running.");
  }
}

async function refresh(finished = true) {
  latest.abort();
  latest = new AbortController();
  const { signal } = latest;
  byId("count").textContent = dots.points.length;
  byId("how").hidden = !dots.editable;
  byId("board").ariaBusy = "true";
  byId("controls").inert = byId("stages").inert = true;
  dots.paint();
  if (!finished) return;
  history.replaceState({ points: dots.editable ? dots.points : null }, "");
  try {
    if (dots.points.length) {
      viewer.show(await fetchScene(signal), `${dots.points}` === `${start.points}`);
    } else viewer.clear();
    say("");
  } catch (error) {
    if (signal.aborted) return;
    viewer.clear();
    say(`No picture: ${error.message}`);
  }
  byId("board").ariaBusy = "false";
  byId("controls").inert = byId("stages").inert = false;
}

form.addEventListener("change", () => {
  showChoice();
  refresh();
});
byId("reset").addEventListener("click", () => dots.set(start.points));
byId("clear").addEventListener("click", () => dots.set([]));
byId("save").addEventListener("click", () => {
  const text = ["x,y", ...dots.points, ""].join("\n");
  element("a", { href: `data:text/csv,${encodeURIComponent(text)}`, download: "dots.csv" }).click();
});
byId("generate")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const wanted = [...new FormData(event.target)].map(([name, value]) => [name, Number(value)]);
  try {
    dots.set((await post(addresses.pattern, Object.fromEntries(wanted))).points);
  } catch (error) {
    say(error.message);
  }
});

showChoice();
// The history entry keeps the dots through a reload.
dots.set(history.state?.points ?? start.points);
