// Records `nested_groups`, and the strokes and actions that made them.
import { shape } from "../../dom.js";
import { drawingBoard, enable, selectionKey } from "../board/board.js";
import { Record } from "../board/record.js";
import { text } from "../config.js";
import { CLUMPS, drawnLoop, visibleDuring } from "../demonstration.js";
import { encloses } from "../geometry.js";
import { applied, around, catchOf, isSame, levels, MOST_LEVELS, within } from "./nesting.js";
import { outlines } from "./outlines.js";

// Each level's outline keeps this much further from the dots, in their radii.
const WIDER = 0.6;

// A higher level's bands lie beneath the lower ones, and its loops, which have no fill, above.
function drawn(groups, stimulus, lookOf) {
  const found = levels(groups);
  function layer(level, isWanted) {
    const wider = { ...stimulus, radius: stimulus.radius * (1 + WIDER * (level - 1)) };
    const own = groups.filter((group) => found.get(group) === level && isWanted(group));
    return shape("g", { class: level > 1 && "higher" }, outlines(own, wider, lookOf));
  }
  const higher = Array.from({ length: MOST_LEVELS - 1 }, (_, at) => MOST_LEVELS - at);
  return [
    ...higher.map((level) => layer(level, ({ path }) => !path)),
    layer(1, () => true),
    ...higher.map((level) => layer(level, ({ path }) => path)),
  ];
}

export function screen(trial) {
  const { stimulus, cue } = trial;
  const record = new Record([], applied, trial);
  const layer = trial.stage.layer();
  // A selected group is open while taps add to it.
  let [selected, isOpen, kept] = [null, false, []];
  const outermost = (dot) => around(record.state, dot).at(-1);

  function select(group, opens = false) {
    [selected, isOpen] = [group ?? null, opens];
    const canJoin = selected && selected === outermost(selected.dots[0]);
    cue(selected && text(isOpen ? "cue_tapping" : canJoin ? "cue_joining" : "cue_selected"));
  }

  function isTooDeep(action) {
    const deepest = Math.max(0, ...levels(applied(record.state, action)).values());
    if (deepest > MOST_LEVELS) cue(text("cue_too_deep", { number: MOST_LEVELS }), true);
    return deepest > MOST_LEVELS;
  }

  function stroke(path, inside) {
    const caught = catchOf(record.state, inside);
    select(null);
    kept = caught.kept;
    if (kept.length > 0) cue(text("cue_whole_groups"), true);
    const isNew = caught.dots.length > 1 && !record.state.some((group) => isSame(group, caught));
    if (isNew && !isTooDeep(caught)) record.add("stroke", { path, dots: caught.dots });
    else record.add("cancel", { path });
  }

  // The group that a tap on `dot` makes, if it changes any.
  function tapped(dot) {
    const owners = around(record.state, dot);
    if (!selected || selected !== outermost(selected.dots[0]))
      return owners.length > 0 ? null : { dots: [dot] };
    const joins = selected.dots.find((other) => other !== dot) ?? dot;
    if (owners.includes(selected))
      return (
        isOpen &&
        owners.length === 1 && { dots: selected.dots.filter((other) => other !== dot), joins }
      );
    // A group of loose dots that meets another group is kept, inside the one that they make.
    const isLoose = selected.dots.length > 1 && within(record.state, selected).length === 0;
    const grows = isOpen && !(isLoose && owners.length > 0);
    return {
      dots: [...selected.dots, ...(owners.at(-1)?.dots ?? [dot])],
      joins: grows ? joins : undefined,
    };
  }

  function take(dot, method, noteInput) {
    const action = tapped(dot);
    if (!action) {
      const owners = around(record.state, dot);
      return select(
        owners.includes(selected) ? owners[owners.indexOf(selected) - 1] : owners.at(-1),
      );
    }
    if (isTooDeep(action)) return;
    noteInput();
    record.add(method, action);
    returnTo(record.undoable, false);
  }

  // The group that was being tapped together at that point is open again.
  function returnTo({ type, dots, joins }, isUndone) {
    const isTap = type === "tap" || type === "keyboard";
    const group = isTap ? outermost(isUndone ? joins : dots[0]) : null;
    select(group, Boolean(group) && !group.path);
  }

  function tapAside(point) {
    const under = [...levels(record.state).keys()].find(
      ({ path }) => path && encloses(path, point),
    );
    select(isOpen || under === selected ? null : under);
  }

  const onKey = ({ key }) => selectionKey(key, board, remove, select);

  function render() {
    if (selected && !record.state.includes(selected)) select(null);
    const look = (group) => (group === selected ? "selected" : kept.includes(group) ? "kept" : "");
    layer.replaceChildren(...drawn(record.state, stimulus, look));
    kept = [];
    enable(remove, selected);
  }

  const isBlank = () => record.state.length === 0;
  const board = drawingBoard(trial, record, {
    stroke,
    take,
    tapAside,
    returnTo,
    onKey,
    render,
    isBlank,
  });
  const remove = board.button("remove", () => record.add("remove", { dots: selected.dots }));
  const groups = () => record.state.map(({ dots }) => dots).filter((dots) => dots.length > 1);

  return {
    ...board.shared,
    tools: [board.tools, remove],
    obstacle: () => (groups().length === 0 ? text("cue_one_group") : null),
    answer: () => ({ nested_groups: groups() }),
  };
}

export function demonstrate(dots) {
  const look = { fill: "none", stroke: "#2456d6", "stroke-width": 1.5 };
  const both = shape("rect", { x: 22, y: 10, width: 266, height: 102, rx: 48, ...look });
  return [visibleDuring(both, 0.78), [...CLUMPS.keys()].map(drawnLoop), dots];
}

export const help = ["help_centre", "help_controls_nested", "help_keys"];

export const replay = (stimulus, draft) =>
  drawn(new Record([], applied, { draft }).state, stimulus, () => "");
