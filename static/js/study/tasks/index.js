// A task's module exports `help` (text keys, the keyboard's last), `demonstrate(dots)`,
// `screen(trial)` and, if it logs actions, `replay(stimulus, log)`, which draws where they lead.
// A screen has `tools`, `start()`, `obstacle()` and `answer()`. It may have the `log()` that a draft
// keeps, `isBusy()`, `zooms` and `waitsForExposure`.
import { config } from "../config.js";

export const TASKS = {};

export const loadTasks = () =>
  Promise.all(
    Object.entries(config.tasks).map(async ([name, address]) => {
      TASKS[name] = await import(address);
    }),
  );
