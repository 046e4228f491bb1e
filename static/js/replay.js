// Redraws a trial's strokes at the pace at which they were made.
const root = document.getElementById("replay");
const { strokes, actions, duration } = JSON.parse(root.dataset.trial);
const [button, slider, clock] = ["play", "time", "clock"].map((id) => document.getElementById(id));

const pattern = root.querySelector(".pattern");
const paths = strokes.map(() => {
  const path = document.createElementNS(pattern.namespaceURI, "path");
  pattern.prepend(path);
  return path;
});
const ends = [...strokes.map((stroke) => stroke.at(-1)?.[2] ?? 0), ...actions.map(({ ms }) => ms)];
const end = Math.ceil(ends.reduce((latest, ms) => Math.max(latest, ms), duration ?? 0));

// The strokes that were undone, removed, cleared or cancelled by `time`.
function withdrawnBy(time) {
  const [done, undone, cancelled] = [[], [], []];
  for (const action of actions.filter(({ ms }) => ms <= time)) {
    if (action.type === "undo") undone.push(...done.splice(-1));
    else if (action.type === "redo") done.push(...undone.splice(-1));
    else if (action.type === "cancel") cancelled.push(action);
    else {
      cancelled.push(...undone.splice(0));
      done.push(action);
    }
  }
  const cleared = done.slice(0, done.findLastIndex(({ type }) => type === "clear") + 1);
  const isRemoved = ({ dots }, index) =>
    done.slice(index + 1).some((later) => later.type === "remove" && later.dots.includes(dots[0]));
  return new Set(
    [...undone, ...cancelled, ...cleared, ...done.filter(isRemoved)].map(({ stroke }) => stroke),
  );
}

function show(time) {
  const withdrawn = withdrawnBy(time);
  for (const [index, stroke] of strokes.entries()) {
    const drawn = stroke.filter(([, , ms]) => ms <= time);
    const closed = drawn.length === stroke.length;
    const line = drawn.map(([x, y]) => `${x} ${y}`).join("L");
    paths[index].setAttribute("d", line && `M${line}${closed ? "Z" : ""}`);
    paths[index].classList.toggle("closed", closed);
    paths[index].classList.toggle("withdrawn", withdrawn.has(index));
  }
  slider.value = time;
  const latest = actions.findLast(({ ms }) => ms <= time);
  clock.value = `${(time / 1000).toFixed(1)} s${latest ? `, after ${latest.type}` : ""}`;
}

let frame = null;

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  button.textContent = "Play";
}

function play() {
  const start = performance.now() - (slider.valueAsNumber < end ? slider.valueAsNumber : 0);
  const step = () => {
    const time = Math.min(performance.now() - start, end);
    show(time);
    if (time < end) frame = requestAnimationFrame(step);
    else pause();
  };
  button.textContent = "Pause";
  step();
}

if (button) {
  slider.max = end;
  button.addEventListener("click", () => (frame === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show(slider.valueAsNumber);
  });
  show(end);
}
