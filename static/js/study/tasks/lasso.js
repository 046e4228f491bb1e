// Records `groups`, and the strokes and actions that made them.
import { drawingBoard } from "../board/board.js";
import { Record } from "../board/record.js";
import { text } from "../config.js";
import { encloses } from "../geometry.js";
import { circle, toggle } from "../groups.js";
import { outline } from "./outlines.js";

export function lasso(trial) {
  const { stimulus, settings, cue } = trial;
  const record = new Record([], trial.clock);
  const layer = trial.stage.layer();
  let selected = null;
  let kept = [];

  function select(group) {
    selected = group ?? null;
    cue(selected && text(selected.path ? "cue_selected" : "cue_tapping"));
  }

  function stroke(path, inside) {
    const result = circle(record.state, path, inside);
    if (result.dots.length > 0) record.change(result.groups, "stroke", { path, dots: result.dots });
    else record.log("cancel", { path });
    select(null);
    kept = result.kept;
    if (kept.length > 0) cue(text("cue_kept"), true);
  }

  function take(dot, method) {
    const owner = record.state.find((group) => group.dots.includes(dot));
    const open = selected?.path ? null : selected;
    if (owner && owner !== open) return select(owner === selected ? null : owner);
    const result = toggle(record.state, open, dot);
    record.change(result.groups, method, { dots: [dot] });
    select(result.open);
  }

  function tapAside(point) {
    const under = record.state.findLast(({ path }) => path && encloses(path, point));
    select(under === selected ? null : under);
  }

  function render() {
    if (selected && !record.state.includes(selected)) select(null);
    const state = (group) => (group === selected ? "selected" : kept.includes(group) ? "kept" : "");
    layer.replaceChildren(
      ...record.state.map((group, index) => outline(group, stimulus, state(group), index)),
    );
    kept = [];
    remove.disabled = !selected;
  }

  const board = drawingBoard(trial, record, { stroke, take, tapAside, render });
  const remove = board.button("remove", () => {
    record.change(
      record.state.filter((group) => group !== selected),
      "remove",
      { dots: selected.dots },
    );
  });
  trial.onKeys(({ key }) => {
    if (key === "Delete" || key === "Backspace") remove.click();
    if (key !== "Escape") return;
    select(null);
    board.render();
  });

  function obstacle() {
    const number = stimulus.dots.length - record.state.flatMap((group) => group.dots).length;
    return settings.group_every_dot && number > 0 ? text("cue_left", { number }) : null;
  }

  return {
    tools: [board.tools, remove],
    start: board.start,
    obstacle,
    answer: () => ({ groups: record.state.map((group) => group.dots), ...record.fields() }),
  };
}
