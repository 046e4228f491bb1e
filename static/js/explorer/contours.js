// Marching squares: path data around the samples at or above `threshold`, first for the regions
// that reach one of the `dots`, and then for the rest. A region between two dots groups neither.
// The outermost samples count as below it, so every outline closes. Regions are 4-connected.
export function outlines(samples, threshold, dots) {
  const { xs, ys, values } = samples;
  const width = xs.length;
  const rest = new Uint8Array(values.length);
  for (let row = 1; row < ys.length - 1; row++) {
    for (let at = row * width + 1; at < (row + 1) * width - 1; at++) {
      rest[at] = values[at] >= threshold;
    }
  }
  const reached = new Uint8Array(values.length);
  const before = (axis, value) =>
    Math.floor((value - axis[0]) / ((axis.at(-1) - axis[0]) / (axis.length - 1)));
  const corners = dots.map(([x, y]) => before(ys, y) * width + before(xs, x));
  const waiting = corners.flatMap((at) => [at, at + 1, at + width, at + width + 1]);
  while (waiting.length > 0) {
    const at = waiting.pop();
    if (!rest[at]) continue;
    [rest[at], reached[at]] = [0, 1];
    waiting.push(at - 1, at + 1, at - width, at + width);
  }
  return [reached, rest].map((inside) => outline(samples, threshold, inside));
}

function outline({ xs, ys, values }, threshold, inside) {
  const width = xs.length;
  const steps = [1, width, -1, -width];
  const traced = new Uint8Array(values.length);

  function crossing(at, beyond) {
    const drop = values[at] - values[beyond];
    const share = values[beyond] < threshold ? (values[at] - threshold) / drop : 0.5;
    const along = (axis, from, to) => (axis[from] + share * (axis[to] - axis[from])).toFixed(1);
    const [row, nextRow] = [Math.floor(at / width), Math.floor(beyond / width)];
    return `${along(xs, at % width, beyond % width)} ${along(ys, row, nextRow)}`;
  }

  // Walks along a region's edge, always facing a sample outside it.
  function trace(start) {
    const points = [];
    let [at, facing] = [start, 0];
    do {
      if (facing === 0) traced[at] = 1;
      points.push(crossing(at, at + steps[facing]));
      const beside = at + steps[(facing + 1) % 4];
      if (!inside[beside]) facing = (facing + 1) % 4;
      else if (!inside[beside + steps[facing]]) at = beside;
      else [at, facing] = [beside + steps[facing], (facing + 3) % 4];
    } while (at !== start || facing !== 0);
    return `M${points.join("L")}Z`;
  }

  let path = "";
  for (let at = 0; at < values.length; at++) {
    if (inside[at] && !inside[at + 1] && !traced[at]) path += trace(at);
  }
  return path;
}
