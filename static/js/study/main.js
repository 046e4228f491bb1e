// A participant's way through a study, from arrival to the closing page.
import { element } from "../dom.js";
import { showDeparture, showEnding } from "./closing.js";
import { config, text } from "./config.js";
import { forget, recall, remember } from "./memory.js";
import { ask, conclude, paragraph, prose, sheet, waitFor } from "./screens.js";
import { Session } from "./session.js";
import { requireDevice } from "./suitability.js";
import { claimTab } from "./tabs.js";
import { loadTasks } from "./tasks/index.js";
import { Trials, tellNotices } from "./trials.js";
import { visitor } from "./visitor.js";
import { forgetWork, ownDataControls, wishesToWithdraw, withdraw } from "./withdrawal.js";

const saving = () => sheet(text("saving_title"), paragraph("saving"), ownDataControls());

function showRefusal({ refusal, ending }) {
  if (refusal === "withdrawn") forgetWork();
  showEnding(refusal, ending);
}

// The server is asked why, so that the page says what a fresh visit would.
async function fail(error) {
  if (!error.code) {
    showEnding("error");
    throw error;
  }
  if (error.code === "consent_changed") {
    remember("consent changed", true);
    return window.location.reload();
  }
  conclude(sheet(text("waiting")));
  const standing = await visitor.arrive().catch(() => ({}));
  if (standing.refusal) showRefusal(standing);
  else showEnding(error.code in config.texts ? error.code : "error");
}

// Resolves with whether they go on.
async function askConsent() {
  const changed = recall("consent changed");
  forget("consent changed");
  const notice = changed && element("p", { class: "notice warning" }, text("consent_changed"));
  const content = [notice, prose(config.consent)];
  if ((await ask(config.title, content, ["agree", "decline"], ownDataControls())) === "agree")
    return true;
  try {
    const ending = await waitFor(visitor.post("turnaways", { reason: "no_consent" }));
    showDeparture(ending, visitor.hasEntered ? text("already_entered") : null);
    return false;
  } catch (refusal) {
    if (refusal.code !== "already_entered") throw refusal;
  }
  await visitor.arrive();
  const title = text("already_entered_title");
  return ask(title, paragraph("already_entered"), ["continue"], ownDataControls());
}

// Resolves with whether they go on to enter. Someone who has entered before has agreed already.
async function receive() {
  const standing = await visitor.arrive();
  const isNew = !standing.known && !visitor.canWithdraw;
  if (wishesToWithdraw()) await withdraw();
  else if (isNew && visitor.cameByPersonalLink) showEnding("link_damaged");
  else if (isNew && !config.admits) showEnding("broken_link", config.wayBack);
  else if (standing.refusal) showRefusal(standing);
  else return standing.known || requireDevice().then(askConsent);
  return false;
}

// Resolves with whether the answers screened the participant out.
async function runQuestions(session, when) {
  const questions = session.entry.questions.filter((question) => question.when === when);
  if (questions.length === 0) return false;
  const typed = session.nameFor("replies") + when;
  const answers = await session.questionnaire.askQuestions(questions, typed);
  const secret = session.entry.withdrawal_secret ?? "";
  const reply = await waitFor(session.post("answers", { answers, secret }), saving());
  forget(typed);
  if (reply.already_answered.length > 0) session.tell(text("already_answered"));
  await tellNotices(session);
  return reply.screened_out;
}

async function complete(session) {
  const trials = new Trials(session);
  if (session.left.length > 0) session.stimulus(session.left[0]).catch(fail);
  await trials.run();
  await tellNotices(session);
  await runQuestions(session, "end");
  await waitFor(session.outbox.emptied(), saving());
  await tellNotices(session);
  try {
    return await waitFor(session.post("finish"), saving());
  } catch (refusal) {
    if (refusal.code !== "trials_missing" || session.outbox.isStuck) throw refusal;
    await session.refresh();
    return complete(session);
  }
}

async function main() {
  const [goesOn] = await Promise.all([receive(), loadTasks(config.likelyTasks)]);
  if (!goesOn) return;
  const session = new Session();
  await waitFor(session.start(fail));
  claimTab();
  if (session.left.length > 0 && !session.entry.screened_out) await requireDevice();
  const isOut = session.entry.screened_out || (await runQuestions(session, "start"));
  const ending = await (isOut ? waitFor(session.post("finish")) : complete(session));
  showEnding(ending.outcome, ending);
}

// The check for old browsers has taken this away if it found one.
if (document.getElementById("loading")) main().catch(fail);
