// Records `groups`, and the strokes and actions that made them.
import { drawingBoard, enable, selectionKey } from "../board/board.js";
import { Record } from "../board/record.js";
import { text } from "../config.js";
import { CLUMPS, drawnLoop } from "../demonstration.js";
import { encloses } from "../geometry.js";
import { applied, catchOf, groupOf } from "../groups.js";
import { outlines, stacked } from "./outlines.js";

export function screen(trial) {
  const { stimulus, settings, cue } = trial;
  const record = new Record([], applied, trial);
  const layer = trial.stage.layer();
  let selected = null;
  let kept = [];

  function select(group) {
    selected = group ?? null;
    cue(selected && text(selected.path ? "cue_selected" : "cue_tapping"));
  }

  function stroke(path, inside) {
    const caught = catchOf(record.state, inside);
    if (caught.dots.length > 0) record.add("stroke", { path, dots: caught.dots });
    else record.add("cancel", { path });
    select(null);
    kept = caught.kept;
    if (kept.length > 0) cue(text("cue_kept"), true);
  }

  function take(dot, method, noteInput) {
    const owner = groupOf(record.state, dot);
    const open = selected?.path ? null : selected;
    if (owner && owner !== open) return select(owner === selected ? null : owner);
    noteInput();
    const joins = open ? (open.dots.find((other) => other !== dot) ?? dot) : undefined;
    record.add(method, { dots: [dot], joins });
    returnTo(record.undoable, false);
  }

  // The group that was being tapped together at that point is open again.
  function returnTo({ type, dots, joins }, isUndone) {
    const isTap = type === "tap" || type === "keyboard";
    select(isTap ? groupOf(record.state, isUndone ? joins : (joins ?? dots[0])) : null);
  }

  function tapAside(point) {
    const { state } = record;
    const under = stacked(state, stimulus).findLast(({ path }) => path && encloses(path, point));
    const isTapping = selected && !selected.path;
    select(isTapping || under === selected ? null : under);
  }

  const onKey = ({ key }) => selectionKey(key, board, remove, select);

  function render() {
    if (selected && !record.state.includes(selected)) select(null);
    const look = (group) => (group === selected ? "selected" : kept.includes(group) ? "kept" : "");
    layer.replaceChildren(...outlines(record.state, stimulus, look));
    kept = [];
    enable(remove, selected);
  }

  const isBlank = () => record.state.length === 0;
  const handlers = { stroke, take, tapAside, returnTo, onKey, render, isBlank };
  const board = drawingBoard(trial, record, handlers);
  const remove = board.button("remove", () => record.add("remove", { dots: selected.dots }));

  function obstacle() {
    const number = stimulus.dots.length - record.state.flatMap((group) => group.dots).length;
    const least = stimulus.is_check ? 0 : settings.min_groups;
    if (record.state.filter((group) => group.dots.length > 1).length < least)
      return text("cue_min_groups", { number: least });
    return settings.group_every_dot && number > 0 ? text("cue_left", { number }) : null;
  }

  return {
    ...board.shared,
    tools: [board.tools, remove],
    obstacle,
    answer: () => ({ groups: record.state.map((group) => group.dots) }),
  };
}

export const demonstrate = (dots) => [[...CLUMPS.keys()].map(drawnLoop), dots];

export const help = ["help_centre", "help_controls", "help_keys"];

export const replay = (stimulus, draft) =>
  outlines(new Record([], applied, { draft }).state, stimulus, () => "");
