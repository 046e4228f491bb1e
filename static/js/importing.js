// A large import takes a while, and a second click would make a second study.
const form = document.getElementById("import");

function setWorking(working) {
  form.querySelector("button").disabled = working;
  document.getElementById("working").textContent = working ? "Checking and importing…" : "";
}

form.addEventListener("submit", () => setWorking(true));
window.addEventListener("pageshow", () => setWorking(false));
