// A ring that the keyboard moves from dot to dot.
import { shape } from "../../dom.js";
import { text } from "../config.js";
import { dotTowards } from "../geometry.js";
import { isShortcut } from "../keys.js";

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS = { PageDown: 1, PageUp: -1 };
const ZOOMS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 };

// Returns a key handler, which calls `onTake(dot, event)` for the space bar.
export function dotCursor({ stage, stimulus: { dots, radius }, cue }, viewport, onTake) {
  const ring = shape("circle", { class: "cursor", r: 3.2 * radius });
  let current = null;
  stage.svg.setAttribute("role", "application");
  stage.svg.setAttribute("tabindex", 0);

  function moveTo(dot) {
    current = dot;
    ring.setAttribute("cx", dots[dot][0]);
    ring.setAttribute("cy", dots[dot][1]);
    stage.pattern.append(ring);
    stage.svg.classList.add("keyed");
    stage.svg.focus({ preventScroll: true });
    viewport?.reveal(stage.toScreen([dots[dot]])[0]);
    cue(text("cue_dot", { number: dot + 1, total: dots.length }));
  }

  function target(key) {
    if (current === null) return 0;
    if (key in STEPS) return (current + STEPS[key] + dots.length) % dots.length;
    const shown = stage.toScreen(dots);
    const ahead = dotTowards(shown, shown[current], DIRECTIONS[key]);
    return ahead < 0 ? current : ahead;
  }

  return (event) => {
    const { key } = event;
    if (isShortcut(event)) return;
    if (key in DIRECTIONS || key in STEPS) moveTo(target(key));
    else if (key in ZOOMS && viewport) viewport.zoom(ZOOMS[key]);
    else if (key !== " " || event.target.matches("button") || current === null) return;
    else if (!event.repeat) onTake(current, event);
    event.preventDefault();
  };
}
