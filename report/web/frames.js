// The figures of a scene at any time, from the frames that the page holds.

import { cell, clamp, countUpTo, indices, unpack } from "./numbers.js";

/** Where each of a figure's numbers is. Those of its form come after these. */
export const [SHOWN, TRAIL, ORIGIN, ANGLE, OWN] = [0, 1, 2, 5, 6];

export class Frames {
  constructor(scene) {
    this.times = unpack(scene.times);
    this.isCoarse = scene.isCoarse;
    this.figures = scene.figures.map((figure, index) => ({ ...figure, index, columns: figure.numbers.map(unpack) }));
    this.view = scene.view?.map(unpack);
    this.isSpatial = this.figures.some((figure) => figure.isSpatial);
  }

  /** The last row up to a time, and how far the time is toward the next. */
  moment(t) {
    const row = clamp(countUpTo(this.times, t) - 1, 0, this.times.length - 1);
    const share = (t - this.times[row]) / (this.times[row + 1] - this.times[row]);
    return { row, share: share > 0 && !this.isCoarse ? share : 0 };
  }

  /** On the Catmull–Rom cubic through the rows around. A time that comes twice ends the curve, so a bounce stays sharp. */
  value(column, { row, share }) {
    if (share === 0 || column.length === 1) return cell(column, row);
    const [times, from, to] = [this.times, column[row], column[row + 1]];
    const rise = (first, last, isSmooth) => {
      const own = ((column[last] - column[first]) * (times[row + 1] - times[row])) / (times[last] - times[first]);
      return isSmooth && Number.isFinite(own) ? own : to - from;
    };
    const early = rise(row - 1, row + 1, times[row - 1] < times[row]) - (to - from);
    const late = rise(row, row + 2, times[row + 1] < times[row + 2]) - (to - from);
    return from + share * (to - from + (1 - share) * ((1 - share) * early - share * late));
  }

  /** Its x, y and z, or nothing while it does not show. */
  place({ columns }, moment) {
    const place = indices(3).map((axis) => this.value(columns[ORIGIN + axis], moment));
    return cell(columns[SHOWN], moment.row) > 0.5 && place.every(Number.isFinite) ? place : null;
  }

  /** All its numbers, or nothing while it does not show. Those of a text change only from row to row. */
  numbers(figure, moment) {
    if (!this.place(figure, moment)) return null;
    const isHeld = (index) => index < ORIGIN || (index >= OWN && figure.form === "text");
    const numbers = figure.columns.map((own, i) => (isHeld(i) ? cell(own, moment.row) : this.value(own, moment)));
    return figure.form === "text" || numbers.every(Number.isFinite) ? numbers : null;
  }
}

/** The paths that Rust has added, each as x and y in turn. They are known at even times. */
export class Overlays {
  constructor({ lengths, points }, span) {
    const all = unpack(points);
    let next = 0;
    const take = (length) => {
      next += 2 * length;
      return all.subarray(next - 2 * length, next);
    };
    this.span = span;
    this.frames = lengths.map((frame) => frame.map(take));
  }

  /** Between two times, a path turns evenly into the next if that is much like it. */
  at(t) {
    const [start, end] = this.span;
    const place = end > start ? ((t - start) / (end - start)) * (this.frames.length - 1) : 0;
    const [early, late, share] = [this.frames[Math.floor(place)], this.frames[Math.ceil(place)], place % 1];
    const isAlike = (path, index) => Math.abs(path.length - late[index].length) <= 4 + 0.2 * path.length;
    if (early.length !== late.length || !early.every(isAlike)) return share < 0.5 ? early : late;
    return early.map((path, index) => {
      const next = late[index];
      const partner = (i) => next[2 * Math.round(((i >> 1) * (next.length - 2)) / (path.length - 2 || 1)) + (i % 2)];
      return path.map((value, i) => value + share * ((partner(i) ?? value) - value));
    });
  }
}
