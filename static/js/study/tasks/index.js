// A task has `help` (text keys, the keyboard's last), `demonstrate(dots)` and `screen(trial)`.
// A screen has `tools`, `start()`, `obstacle()` and `answer()`. It may have the `log()` that a draft
// keeps, `isBusy()`, `zooms` and `waitsForExposure`.
import { count } from "./count.js";
import { lasso } from "./lasso.js";
import { roles } from "./roles.js";

export const TASKS = { lasso, count, roles };
