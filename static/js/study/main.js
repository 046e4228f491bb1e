// A participant's way through a study, from consent to the closing page.
import { element } from "../dom.js";
import { calibrate } from "./calibration.js";
import { showClosing } from "./closing.js";
import { config, text } from "./config.js";
import { demonstration } from "./demonstration.js";
import { deviceProblem } from "./device.js";
import { recall, remember } from "./memory.js";
import { askQuestions } from "./questionnaire.js";
import { ask, prose, sheet, show, showFinal } from "./screens.js";
import { hasConsented, Session, turnAway } from "./session.js";
import { runTrial } from "./trial.js";

const paragraph = (key, values) => element("p", {}, text(key, values));

function fail(error) {
  showFinal(error.code in config.texts ? error.code : "error");
  if (!error.code) throw error;
}

async function isAdmitted() {
  for (let message = deviceProblem(); message; message = deviceProblem()) {
    const title = text("incompatible_device_title");
    if ((await ask(title, element("p", {}, message), "check_again", "leave")) === "leave") {
      showClosing(await turnAway("incompatible_device"), { message, leave: true });
      return false;
    }
  }
  if ((await ask(config.title, prose(config.consent), "agree", "decline")) === "agree") return true;
  showClosing(await turnAway("no_consent"), { leave: true });
  return false;
}

// Resolves with whether the answers screened the participant out.
async function runQuestions(session, when) {
  const questions = session.entry.questions.filter((question) => question.when === when);
  if (questions.length === 0) return false;
  return (await session.post("answers", { answers: await askQuestions(questions) })).screened_out;
}

async function introduce(session) {
  const { instructions, task, practice, trial_count: total } = session.entry;
  const content = [prose(instructions), demonstration(task)];
  await ask(text("instructions_title"), content, practice.length ? "start_practice" : "start");
  for (const [index, stimulus] of practice.entries()) {
    const title = text("practice_progress", { number: index + 1, total: practice.length });
    await runTrial(session, stimulus, title, 0);
  }
  if (practice.length) await ask(text("ready_title"), paragraph("ready", { total }), "start");
  remember("introduced", true);
}

async function runTrials(session) {
  const { trial_count: total, break_every: breakEvery } = session.entry;
  while (session.left.length > 0) {
    const [index] = session.left;
    const stimulus = await session.stimulus(index);
    if (!stimulus) continue; // another tab did it meanwhile
    const title = text("progress", { number: index + 1, total });
    session.save(index, await runTrial(session, stimulus, title, index / total));
    if (breakEvery && (index + 1) % breakEvery === 0 && session.left.length > 0) {
      await ask(text("break_title"), paragraph("break", { number: index + 1, total }), "continue");
    }
  }
}

async function finish(session) {
  await runTrials(session);
  await runQuestions(session, "end");
  show(sheet(text("saving_title"), paragraph("saving")));
  await session.outbox.emptied();
  try {
    return await session.post("finish");
  } catch (refusal) {
    if (refusal.code !== "trials_missing" || session.outbox.isStuck) throw refusal;
    await session.startOver();
    return finish(session);
  }
}

async function main() {
  // Someone with a recruiter's ID may be coming back from another browser, which entry tells.
  if (!hasConsented() && !config.participantId && config.state !== "open") {
    return showFinal(config.state === "closed" ? "study_closed" : "study_not_open");
  }
  if (!hasConsented() && !(await isAdmitted())) return;
  const session = new Session();
  await session.start(fail);
  const leave = session.left.length > 0;
  if (session.entry.screened_out || (await runQuestions(session, "start"))) {
    return showClosing(await session.post("finish"), { session, leave });
  }
  if (session.left.length > 0) {
    session.stimulus(session.left[0]).catch(fail);
    if (session.entry.calibrate_mm) await calibrate();
    if (session.left.length === session.entry.trial_count && !recall("introduced"))
      await introduce(session);
  }
  showClosing(await finish(session), { session, leave });
}

main().catch(fail);
