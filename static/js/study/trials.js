// The instructions, the practice and the trials, with the pauses between them.
import { element } from "../dom.js";
import { text } from "./config.js";
import { demonstration } from "./demonstration.js";
import { exposureNote } from "./frame.js";
import { recall, remember } from "./memory.js";
import { ask, paragraph, prose, waitFor } from "./screens.js";
import { explain, requireCalibration } from "./suitability.js";
import { TASKS } from "./tasks/index.js";
import { runTrial } from "./trial.js";
import { ownDataControls } from "./withdrawal.js";

const LONGEST_GAP_MS = 1000;

const wasBrokenOff = ({ spoilt }) => spoilt && spoilt !== "mistimed";
const asParagraph = (message) => element("p", {}, message);

export async function tellNotices(session) {
  while (session.notices.length > 0) {
    await ask(text("notice_title"), session.notices.splice(0).map(asParagraph), ["continue"]);
  }
}

export class Trials {
  // Whether they expect a pattern now. Timed dots never come unannounced.
  #expecting = false;

  constructor(session) {
    this.session = session;
  }

  async introduce() {
    const { entry, left, drafts } = this.session;
    const introduced = this.session.nameFor("introduced");
    await requireCalibration(entry);
    if (left.length < entry.trial_count || drafts.get(left[0]) || recall(introduced)) return;
    const { practice, trial_count: total } = entry;
    const picture = demonstration(TASKS[entry.task]);
    const content = [prose(entry.instructions), exposureNote(entry), picture];
    const start = practice.length > 0 ? "start_practice" : "start";
    await this.#pause("instructions_title", content, start);
    for (const number of practice.keys()) await this.#practise(number);
    if (practice.length > 0)
      await this.#pause("ready_title", paragraph("ready", { total }), "start");
    remember(introduced, true);
  }

  async run() {
    const { session } = this;
    const { trial_count: total, break_every: breakEvery } = session.entry;
    while (session.left.length > 0) {
      const [index] = session.left;
      const body = await this.#take(index);
      if (!body) continue;
      session.save(index, body);
      if (wasBrokenOff(body)) session.notices.push(text("spoilt"));
      if (breakEvery && (index + 1) % breakEvery === 0 && session.left.length > 0) {
        await this.#pause("break_title", paragraph("break", { number: index + 1, total }));
      }
    }
  }

  async #practise(number) {
    const { practice, exposure_ms: timed } = this.session.entry;
    const title = text("practice_progress", { number: number + 1, total: practice.length });
    const slot = { keep: (draft) => Object.assign(slot, { draft: timed ? null : draft }) };
    do await this.#getReady();
    while (!(await this.#attempt(practice[number], { title, progress: 0 }, slot)));
  }

  // Resolves with the trial's body, or with nothing if it is to be taken up again.
  async #take(index) {
    const { session } = this;
    const { trial_count: total, exposure_ms: timed } = session.entry;
    const shown = timed && session.drafts.get(index);
    if (shown) return { ...shown, spoilt: "reloaded" };
    const asked = performance.now();
    const stimulus = await waitFor(session.stimulus(index));
    if (performance.now() - asked > LONGEST_GAP_MS) this.#expecting = false;
    await this.#getReady();
    if (!stimulus || session.left[0] !== index) return; // it was answered elsewhere meanwhile
    const heading = {
      title: text("progress", { number: index + 1, total }),
      progress: index / total,
    };
    const keep = (draft) => session.drafts.keep(index, draft);
    return this.#attempt(stimulus, heading, { draft: session.drafts.get(index), keep });
  }

  async #getReady() {
    const { session } = this;
    const timed = session.entry.exposure_ms;
    await requireCalibration(session.entry);
    if (timed && (session.notices.length > 0 || !this.#expecting)) {
      const content = [session.notices.splice(0).map(asParagraph), paragraph("resume")];
      await this.#pause("resume_title", content);
    }
    await tellNotices(session);
  }

  async #attempt(stimulus, heading, slot) {
    const { body, problem } = await runTrial(this.session, stimulus, heading, slot);
    this.#expecting = Boolean(body) && !wasBrokenOff(body);
    if (problem) await explain(problem);
    return body;
  }

  async #pause(titleKey, content, button = "continue") {
    await ask(text(titleKey), content, [button], button === "continue" && ownDataControls());
    this.#expecting = true;
  }
}
