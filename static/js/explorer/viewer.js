// Shows a scene: its stages, the slider, and the picture at the slider's position.
import { element, shape } from "../dom.js";
import { People } from "./people.js";
import { viewsOf } from "./views.js";

const byId = (id) => document.getElementById(id);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const FINE_STEPS = 500;

export class Viewer {
  #view = null;
  #judged = false;
  #stage = null;

  constructor(dots, groupings) {
    this.dots = dots;
    this.people = new People(groupings, (step) => this.#goTo(step + 0.5));
    const slider = byId("slider");
    slider.addEventListener("input", () => this.#draw((slider.valueAsNumber + 0.5) / this.#fine));
    byId("guess").addEventListener("click", () => this.#goTo(this.#view.start));
    slider.addEventListener("keydown", (event) => {
      const change = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!change) return;
      event.preventDefault();
      const step = Math.floor(slider.valueAsNumber / this.#fine) + change;
      if (step >= 0 && step < this.#view.count) this.#goTo(step + 0.5);
    });
  }

  // `judged` says that the dots are still those that people saw.
  show(scene, judged) {
    this.#judged = judged;
    this.dots.fit(scene);
    const views = viewsOf(scene);
    const button = (view) =>
      element("button", { type: "button", onclick: () => this.#open(view, true) }, view.title);
    byId("stages").replaceChildren(...views.map(button));
    byId("stages").hidden = views.length < 2;
    byId("controls").hidden = false;
    this.#open(views.find((view) => view.title === this.#stage) ?? views[0]);
  }

  clear() {
    byId("picture").replaceChildren();
    byId("board").classList.remove("diagram");
    byId("stages").hidden = byId("controls").hidden = true;
    this.people.standAside("");
  }

  // Slider positions in each step.
  get #fine() {
    return this.#view.smooth ? Math.ceil(FINE_STEPS / this.#view.count) : 1;
  }

  #open(view, remember) {
    this.#view = view;
    if (remember) this.#stage = view.title;
    for (const button of byId("stages").children) {
      button.ariaPressed = button.textContent === view.title;
    }
    byId("caption").textContent = view.caption;
    byId("guess").hidden = view.best === undefined;
    byId("slider").max = view.count * this.#fine - 1;
    byId("slider").disabled = view.count * this.#fine < 2;
    this.#drawMatches(this.#compared ? this.people.compare(view) : Array(view.count).fill(0));
    if (!this.#judged) this.people.standAside("The dots have changed. Reset them to compare.");
    else if (!this.#compared) this.people.standAside("Go to the candidates to compare.");
    this.#goTo(view.start);
  }

  get #compared() {
    return this.#judged && this.#view.best !== undefined;
  }

  // A mark above each step, as tall as the number of judgments that it matches.
  #drawMatches(counts) {
    const most = Math.max(1, ...counts);
    const [inset, width] = this.#view.smooth ? [0, 0.9] : [0.5, 0.12];
    const marks = counts.map((count, step) => {
      const height = count ? 0.25 + (0.75 * count) / most : 0.15;
      const box = { x: step + (1 - width) / 2, y: 1 - height, width, height };
      return shape("rect", { ...box, class: count > 0 && "chosen" });
    });
    byId("matches").setAttribute("viewBox", `${inset} 0 ${counts.length - 2 * inset} 1`);
    byId("matches").replaceChildren(...marks);
  }

  #goTo(position) {
    byId("slider").value = Math.floor(position * this.#fine);
    this.#draw(position);
  }

  #draw(position) {
    const step = Math.floor(position);
    const { picture, label, labels, diagram } = this.#view.draw(step, position - step);
    if (!picture.isConnected) byId("picture").replaceChildren(picture);
    byId("board").classList.toggle("diagram", Boolean(diagram));
    if (this.#view.smooth) this.dots.paint(labels);
    else this.dots.hide();
    const outcome = labels ? describe(labels, step === this.#view.best) : "";
    byId("position").textContent = label;
    byId("outcome").textContent = outcome;
    byId("slider").ariaValueText = `${label} ${outcome}`;
    if (this.#compared) this.people.mark(step);
  }
}

function describe(labels, isGuess) {
  const groups = plural(Math.max(...labels), "group");
  const strays = plural(labels.filter((label) => !label).length, "stray");
  return `${groups}, ${strays}${isGuess ? " (the guess)" : ""}`;
}
