// The cursor that all the views of a run, or of a solver's iterates, share, and its controls.

import { button, element, menu, oncePerFrame, toolbar } from "./dom.js";
import { clamp, spellToStep } from "./numbers.js";

const SPEEDS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4, 10];

/** A longer wait between frames, as in a hidden tab, counts as this many seconds. */
const LONGEST_FRAME = 0.1;

export class Player {
  #listeners = new Set();
  #frame = null;
  #notify = oncePerFrame(() => {
    for (const listener of this.#listeners) listener(this.t);
  });

  /** `usualSpeed` is how far the cursor goes in a second. */
  constructor([start, end], usualSpeed, t) {
    Object.assign(this, { start, end, usualSpeed, speed: usualSpeed, t: clamp(t, start, end) });
  }

  get isPlaying() {
    return this.#frame !== null;
  }

  /** To so many digits of the whole span, however late that starts. */
  spell(t, digits) {
    return spellToStep(t, (this.end - this.start || 1) / 10 ** digits);
  }

  /** Returns what ends the listening. */
  follow(listener) {
    this.#listeners.add(listener);
    this.#notify();
    return () => this.#listeners.delete(listener);
  }

  seek(t) {
    if (!Number.isNaN(t)) this.t = clamp(t, this.start, this.end);
    this.#notify();
  }

  pauseAt(t) {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    this.seek(t);
  }

  toggle() {
    if (this.isPlaying) return this.pauseAt(this.t);
    let last = null;
    const advance = (now) => {
      this.#frame = requestAnimationFrame(advance);
      this.seek(this.t + this.speed * Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME));
      last = now;
      if (this.t >= this.end) this.pauseAt(this.end);
    };
    this.#frame = requestAnimationFrame(advance);
    this.seek(this.t >= this.end ? this.start : this.t);
  }
}

/**
 * `name` is what the cursor counts, and `steps` has the `noun`, `back` and `ahead` of the two buttons beside Play.
 * With `labels`, the cursor is an index of them.
 */
export function transport(player, name, steps, labels) {
  const play = button("", "Play or pause", () => player.toggle());
  play.classList.add("play");
  const slider = element("input", {
    type: "range",
    class: "scrub",
    min: player.start,
    max: player.end,
    step: labels ? 1 : "any",
    "aria-label": `Scrub ${name}`,
    input: () => player.seek(slider.valueAsNumber),
  });
  const typed = (value) => (labels ? labels.findLastIndex((label) => label <= value) : value);
  const field = element("input", {
    class: "clock",
    "aria-label": name,
    change: () => {
      player.pauseAt(typed(Number.parseFloat(field.value.replace(",", "."))));
      field.dataset.shown = field.value;
    },
  });
  player.follow((t) => {
    play.textContent = player.isPlaying ? "Pause" : "Play";
    slider.value = labels ? Math.floor(t) : t;
    // What is being typed is left alone.
    if (document.activeElement === field && field.value !== field.dataset.shown) return;
    field.value = labels ? labels[Math.floor(t)] : player.spell(t, player.isPlaying ? 3 : 9);
    field.dataset.shown = field.value;
  });
  const speeds = SPEEDS.map((speed) => `${speed}×`);
  const controls = toolbar(
    steps && button("‹", `Previous ${steps.noun}`, steps.back),
    play,
    steps && button("›", `Next ${steps.noun}`, steps.ahead),
    element("label", {}, name, field),
    menu("Speed", speeds, SPEEDS.indexOf(1), (index) => {
      player.speed = player.usualSpeed * SPEEDS[index];
    }),
  );
  return element("div", { class: "transport" }, slider, controls);
}

/** Each key of `actions` works wherever the element in focus has no use for it. */
export function bindKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const owners = event.key === " " ? "select, button, summary, .clock, [type=checkbox]" : "select, .clock";
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches?.(owners)) return;
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}
