// Marching squares: path data around the samples at or above `threshold`.
// The outermost samples count as below it, so every outline closes. Regions are 4-connected.
export function outline({ xs, ys, values }, threshold) {
  const width = xs.length;
  const inside = new Uint8Array(values.length);
  for (let row = 1; row < ys.length - 1; row++) {
    for (let at = row * width + 1; at < (row + 1) * width - 1; at++) {
      inside[at] = values[at] >= threshold;
    }
  }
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
