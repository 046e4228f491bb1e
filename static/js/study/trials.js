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

// A line for each of a practice trial's answers that has a right one.
function feedback({ field, answer, replies = {} } = {}, body) {
  const asked = Object.entries(replies).map(([name, right]) => [
    body.replies?.[name]?.value,
    right,
  ]);
  return [[body[field], answer], ...asked]
    .filter(([given, correct]) => given != null && correct != null)
    .map(([given, correct]) => {
      const isRight = given === (typeof given === "number" ? Number(correct) : correct);
      return paragraph(isRight ? "feedback_right" : "feedback_other", { given, correct });
    });
}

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

  // Before the first trial of a block, unless they have begun it.
  async #introduce(block) {
    const { blocks, left, drafts } = this.session;
    const { practice, start, end } = block;
    const introduced = this.session.nameFor("introduced") + (start || "");
    await requireCalibration(blocks);
    const isBegun = left.filter((index) => index < end).length < end - start || drafts.get(start);
    if (isBegun || recall(introduced)) return;
    const place = { number: blocks.indexOf(block) + 1, total: blocks.length };
    const [title, ready, begin] =
      blocks.length > 1
        ? [text("block_title", place), "block_ready", "start_block"]
        : [text("instructions_title"), "ready", "start"];
    const content = [
      prose(block.instructions),
      exposureNote(block),
      demonstration(TASKS[block.task]),
    ];
    await this.#pause(title, content, practice.length > 0 ? "start_practice" : begin);
    for (const number of practice.keys()) await this.#practise(block, number);
    if (practice.length > 0)
      await this.#pause(text("ready_title"), paragraph(ready, { total: end - start }), begin);
    remember(introduced, true);
  }

  async run() {
    const { session } = this;
    const { trial_count: total, break_every: breakEvery } = session.entry;
    let block;
    while (session.left.length > 0) {
      const [index] = session.left;
      if (block !== session.blockOf(index)) {
        [block, this.#expecting] = [session.blockOf(index), false];
        await this.#introduce(block);
        continue;
      }
      const body = await this.#take(block, index);
      if (!body) continue;
      session.save(index, body);
      if (wasBrokenOff(body)) session.notices.push(text("spoilt"));
      if (breakEvery && (index + 1) % breakEvery === 0 && session.left.length > 0) {
        await this.#pause(text("break_title"), paragraph("break", { number: index + 1, total }));
      }
    }
  }

  async #practise(block, number) {
    const { practice, exposure_ms: timed } = block;
    const title = text("practice_progress", { number: number + 1, total: practice.length });
    const slot = { keep: (draft) => Object.assign(slot, { draft: timed ? null : draft }) };
    let body;
    while (!body) {
      await this.#getReady(block);
      body = await this.#attempt(block, practice[number], { title, progress: 0 }, slot);
    }
    const told = feedback(block.right_answers[number], body);
    if (told.length > 0) await this.#pause(text("feedback_title"), told);
  }

  // Resolves with the trial's body, or with nothing if it is to be taken up again.
  async #take(block, index) {
    const { session } = this;
    const total = session.entry.trial_count;
    const shown = block.exposure_ms && session.drafts.get(index);
    if (shown) return { ...shown, spoilt: "reloaded" };
    const asked = performance.now();
    const stimulus = await waitFor(session.stimulus(index));
    if (performance.now() - asked > LONGEST_GAP_MS) this.#expecting = false;
    await this.#getReady(block);
    if (!stimulus || session.left[0] !== index) return; // it was answered elsewhere meanwhile
    const heading = {
      title: text("progress", { number: index + 1, total }),
      progress: index / total,
    };
    const keep = (draft) => session.drafts.keep(index, draft);
    return this.#attempt(block, stimulus, heading, { draft: session.drafts.get(index), keep });
  }

  async #getReady({ exposure_ms: timed }) {
    const { session } = this;
    await requireCalibration(session.blocks);
    if (timed && (session.notices.length > 0 || !this.#expecting)) {
      const content = [session.notices.splice(0).map(asParagraph), paragraph("resume")];
      await this.#pause(text("resume_title"), content);
    }
    await tellNotices(session);
  }

  async #attempt(block, stimulus, heading, slot) {
    const { body, problem } = await runTrial(this.session, block, stimulus, heading, slot);
    this.#expecting = Boolean(body) && !wasBrokenOff(body);
    if (problem) await explain(problem);
    return body;
  }

  async #pause(title, content, button = "continue") {
    await ask(title, content, [button], button === "continue" && ownDataControls());
    this.#expecting = true;
  }
}
