// Shows the dots for a whole number of frames, after a fixation cross.
const FIXATION_MS = 600;

const nextFrame = () => new Promise(requestAnimationFrame);

// Frames stop in a hidden tab, so nothing is shown while nobody looks.
async function fixate(stage) {
  stage.classList.add("veiled", "fixating");
  const times = [await nextFrame()];
  while (times.at(-1) - times[0] < FIXATION_MS || times.length < 5) times.push(await nextFrame());
  const intervals = times.slice(1).map((time, index) => time - times[index]);
  stage.classList.remove("veiled", "fixating");
  return { onset: times.at(-1), frameMs: intervals.sort((a, b) => a - b)[intervals.length >> 1] };
}

// Resolves as the dots appear. `ended` resolves with the time and frames that they really got.
export async function expose(stage, wantedMs) {
  const { onset, frameMs } = await fixate(stage);
  let stopped = false;
  async function countFrames() {
    let [frames, elapsed] = [0, 0];
    do {
      elapsed = (await nextFrame()) - onset;
      frames += 1;
    } while (!stopped && elapsed < wantedMs - frameMs / 2);
    stage.classList.add("veiled");
    return { exposure_ms: Math.round(elapsed * 10) / 10, exposure_frames: frames };
  }
  const stop = () => {
    stopped = true;
  };
  return { onset, ended: countFrames(), stop };
}
