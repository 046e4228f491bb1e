// The form is sent from here, so that its files stay chosen when a question comes back.
import { post } from "./api.js";

const form = document.getElementById("import");
const problem = document.getElementById("problem");

// A large import takes a while, and a second click would make a second study.
function setWorking(working) {
  form.querySelector("button").disabled = working;
  document.getElementById("working").textContent = working ? "Checking and importing…" : "";
}

// Browsers refuse to send a file that was corrected after it was chosen.
async function checkUnchanged(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new Error(`${file.name} has changed since you chose it. Choose it again.`);
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  setWorking(true);
  problem.hidden = true;
  try {
    const fields = new FormData(form);
    await Promise.all([...fields.values()].filter((each) => each.size).map(checkUnchanged));
    location.assign((await post(form.action, fields)).url);
  } catch (error) {
    // Without an answer from dotlab, the import may still have gone through.
    problem.querySelector("strong").hidden = !error.cause;
    problem.querySelector("span").textContent = error.message;
    problem.hidden = false;
    problem.scrollIntoView({ block: "nearest" });
    setWorking(false);
  }
});
window.addEventListener("pageshow", () => setWorking(false));
