// A task's module exports `help` (text keys, the keyboard's last), `demonstrate(dots)`,
// `screen(trial)` and, if it logs actions, `replay(stimulus, log)`, which draws where they lead.
// A screen has `tools`, `start()`, `obstacle()` and `answer()`. It may have the `log()` that a draft
// keeps, `isBusy()`, `zooms`, `waitsForExposure` and a `prompt` of its own.
import { config } from "../config.js";

export const TASKS = {};

export const loadTasks = (names) =>
  Promise.all(
    names.map(async (name) => {
      TASKS[name] = await import(config.tasks[name]);
    }),
  );
