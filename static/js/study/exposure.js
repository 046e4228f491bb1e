// Shows the dots once, for a whole number of frames, after a fixation cross and before any mask.
const FIXATION_MS = 600;
// Noting that the dots are shown takes a moment, which must not come out of their frames.
const COMMIT_AFTER_MS = 500;
const FEWEST_FRAMES = 5;

const nextFrame = () => new Promise(requestAnimationFrame);
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

// More than a stutter: it is then another exposure than the one that was designed.
const isMistimed = (elapsed, wantedMs) => elapsed > wantedMs + Math.max(50, wantedMs / 4);

export class Exposure {
  // "cross", then "committed" from just before the dots until they and their mask go, then "over".
  phase = "cross";
  facts = {};
  #frames = 0;

  #offset;

  constructor(stage, wantedMs, maskMs, signal) {
    Object.assign(this, { stage, wantedMs, maskMs, signal });
    stage.classList.add("veiled", "fixating");
  }

  // Resolves as the dots appear, or never if the trial is broken off first.
  async fixate(onCommit) {
    const times = [await this.#frame()];
    const waitUntil = async (ms) => {
      do times.push(await this.#frame());
      while (times.at(-1) - times[0] < ms || times.length < FEWEST_FRAMES);
    };
    await waitUntil(COMMIT_AFTER_MS);
    this.phase = "committed";
    onCommit();
    await waitUntil(FIXATION_MS);
    this.stage.classList.remove("veiled", "fixating");
    this.onset = times.at(-1);
    this.frameMs = median(times.slice(1).map((time, index) => time - times[index]));
  }

  // Resolves as the dots go, or their mask.
  async run() {
    let now = await this.#lasting(this.onset, this.wantedMs);
    if (this.maskMs > 0 && this.phase !== "over") {
      this.#veil(now);
      this.stage.classList.add("masked");
      now = await this.#lasting(now, this.maskMs);
    }
    this.stop(now);
  }

  // Puts the times and frames that the dots and the mask really got in `facts`.
  stop(now = performance.now()) {
    if (this.phase === "over") return;
    this.phase = "over";
    this.stage.classList.remove("masked");
    if (this.#offset === undefined) this.#veil(now);
    else this.facts.mask_ms = Math.round((now - this.#offset) * 10) / 10;
  }

  async #lasting(start, ms) {
    let now;
    do {
      now = await this.#frame();
      this.#frames += 1;
    } while (now - start < ms - this.frameMs / 2);
    return now;
  }

  #veil(now) {
    this.#offset = now;
    this.stage.classList.add("veiled");
    const elapsed = this.onset === undefined ? 0 : now - this.onset;
    this.facts = {
      exposure_ms: Math.round(elapsed * 10) / 10,
      exposure_frames: this.#frames,
      ...(isMistimed(elapsed, this.wantedMs) && { spoilt: "mistimed" }),
    };
  }

  async #frame() {
    const time = await nextFrame();
    return this.signal.aborted ? new Promise(() => {}) : time;
  }
}
