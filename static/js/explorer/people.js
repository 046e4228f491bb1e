// People's groupings of a stimulus, marked by how they relate to the view on show.
const tiles = [...document.querySelectorAll("#people .tile")];
const agreement = document.getElementById("agreement");
const sum = (counts) => counts.reduce((total, count) => total + count, 0);

export class People {
  #steps = [];
  #chosen = [];

  // `groupings` holds pairs of labels and how often they were given, commonest first.
  constructor(groupings, goTo) {
    this.groupings = groupings;
    for (const [index, tile] of tiles.entries()) {
      tile.addEventListener("click", () => goTo(this.#steps[index]));
    }
  }

  // Returns the number of judgments that each of the view's steps matches.
  compare(view) {
    this.#steps = this.groupings.map(([labels]) => view.stepOf(labels));
    this.#chosen = Array(view.count).fill(0);
    for (const [index, step] of this.#steps.entries()) {
      if (step >= 0) this.#chosen[step] += this.groupings[index][1];
    }
    for (const [index, tile] of tiles.entries()) tile.disabled = this.#steps[index] < 0;
    return this.#chosen;
  }

  mark(step) {
    if (!agreement) return;
    for (const [index, tile] of tiles.entries()) {
      tile.classList.toggle("marked", this.#steps[index] === step);
    }
    const total = sum(this.groupings.map(([, count]) => count));
    agreement.textContent = `This grouping matches ${this.#chosen[step]} of ${total} judgments. All the candidates together match ${sum(this.#chosen)}.`;
  }

  standAside(reason) {
    if (!agreement) return;
    agreement.textContent = reason;
    for (const tile of tiles) {
      tile.disabled = true;
      tile.classList.remove("marked");
    }
  }
}
