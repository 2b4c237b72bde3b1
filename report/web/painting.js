// Draws the parts of a scene. Each function takes a brush: the canvas's `context`, the `lens` and the `colors`.

import { strokeCurve } from "./charts.js";
import { seriesColor, theme } from "./dom.js";
import { ANGLE, ORIGIN, OWN } from "./frames.js";
import { countBefore, countUpTo, indices, multiples, roundStep, spell } from "./numbers.js";

const TAU = 2 * Math.PI;

/** In pixels: the least that a disc is shown as, the longest straight piece of a trail, and the pitch of the grid. */
const LEAST_RADIUS = 2.5;
const LONGEST_CHORD = 6;
const GRID_PITCH = 90;

/** A trail fades in so many steps, and all the trails together are drawn through about so many rows at most. */
const FADES = 16;
const TRAIL_ROWS = 100000;

/** So many of the latest impacts keep a mark, and so many have a ring at once. */
const MARKS = 24;
const RINGS = 4;

function inGroups(numbers, size) {
  return indices(numbers.length / size).map((k) => numbers.slice(size * k, size * k + size));
}

function join(context, pixels) {
  strokeCurve(context, pixels.length, (index) => pixels[index]);
}

/** The pixels of its ends or its vertices. */
function cornersOf(lens, figure, numbers) {
  const [origin, own] = [numbers.slice(ORIGIN, ORIGIN + 3), numbers.slice(OWN)];
  const [sin, cos] = [Math.sin(numbers[ANGLE]), Math.cos(numbers[ANGLE])];
  const seen = (offset) => lens.at(origin.map((part, axis) => part + offset[axis]));
  const turned = ([x, y, z = 0]) => seen([cos * x - sin * y, sin * x + cos * y, z]);
  const rim = (radius) =>
    indices(64).map((k) => [radius * Math.cos((TAU * k) / 64), radius * Math.sin((TAU * k) / 64)]);
  const outline = (sizes) => (figure.form === "disc" ? rim(sizes[0]) : inGroups(sizes, 2));
  if (figure.form === "line") return inGroups(own, 3).map(turned);
  if (figure.isTilted) {
    return outline(own.slice(6)).map(([x, y]) => seen([0, 1, 2].map((axis) => x * own[axis] + y * own[3 + axis])));
  }
  const [x, y] = seen([0, 0, 0]);
  if (figure.form === "wall") {
    const reach = (4 * (Math.abs(x) + Math.abs(y) + lens.width + lens.height)) / lens.scale / Math.hypot(...own);
    const corner = ([along, back]) => turned([along * own[1] - back * own[0], -along * own[0] - back * own[1]]);
    return inGroups([-reach, 0, reach, 0, reach, reach, -reach, reach], 2).map(corner);
  }
  return outline(own).map(figure.isSpatial ? ([dx, dy]) => [x + lens.scale * dx, y - lens.scale * dy] : turned);
}

export function paintShape({ context, lens, colors }, figure, numbers) {
  Object.assign(context, { strokeStyle: figure.edge[theme()], fillStyle: figure.fill[theme()], lineWidth: 1 });
  const [x, y] = lens.at(numbers.slice(ORIGIN));
  const isRound = figure.form === "disc" && !figure.isTilted && Boolean(figure.isSpatial) === lens.isSpatial;
  const radius = Math.max(Math.abs(numbers[OWN]) * lens.scale, LEAST_RADIUS);
  context.beginPath();
  if (isRound) context.arc(x, y, radius, 0, TAU);
  else for (const corner of cornersOf(lens, figure, numbers)) context.lineTo(...corner);
  if (figure.form === "line") context.lineWidth = 2.5;
  else {
    context.closePath();
    context.globalAlpha = figure.opacity;
    context.fill();
    context.globalAlpha = 1;
  }
  context.stroke();
  if (isRound && figure.hasSpoke) {
    context.strokeStyle = colors.paper;
    join(context, [
      [x, y],
      [x + radius * Math.cos(numbers[ANGLE]), y - radius * Math.sin(numbers[ANGLE])],
    ]);
  }
}

/** One that would lie on an earlier one is left out. */
export function paintTexts({ context, lens }, texts) {
  const size = lens.width < 480 ? 11 : 14;
  Object.assign(context, { font: `600 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
  const written = [];
  for (const { figure, numbers } of texts) {
    const values = numbers.slice(OWN).map((own) => (Number.isSafeInteger(own) ? own : spell(own, 4)));
    const text = [figure.words, ...values].join(" ").trim();
    const [[x, y], half] = [lens.at(numbers.slice(ORIGIN)), context.measureText(text).width / 2];
    if (written.some((other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < size)) continue;
    written.push({ x, y, half });
    context.fillStyle = figure.edge[theme()];
    context.fillText(text, x, y);
  }
}

/** The path of a figure's origin over the `duration` up to `t`. It is cut where a time comes twice, which is a jump. */
export function paintTrail({ context, lens }, frames, figure, t, duration, trails) {
  const { times } = frames;
  const pixelAt = (moment) => {
    const place = frames.place(figure, moment);
    return place && lens.at(place);
  };
  const from = Math.max(t - duration, times[0]);
  const [first, last] = [frames.moment(from), frames.moment(t)];
  const stride = Math.ceil(((last.row - first.row + 1) * trails) / TRAIL_ROWS);
  const paths = indices(FADES).map(() => ({ path: new Path2D(), end: null }));
  let pen = pixelAt(first);
  const reach = (pixel, time) => {
    const fade = paths[Math.min(Math.floor((FADES * (t - time)) / duration), FADES - 1)] ?? paths[0];
    if (pen && pixel) {
      if (fade.end !== pen) fade.path.moveTo(...pen);
      fade.path.lineTo(...pixel);
      fade.end = pixel;
    }
    pen = pixel;
  };
  for (let row = first.row; row <= last.row; row++) {
    const isEdge = times[row] === times[row + 1] || times[row + 1] === times[row + 2] || row === last.row;
    if (row % stride !== 0 && !isEdge) continue;
    const [low, high] = [row === first.row ? first.share : 0, row === last.row ? last.share : 1];
    const end = pixelAt(row === last.row ? last : { row: row + 1, share: 0 });
    if (times[row] === times[row + 1] || frames.isCoarse) pen = end && frames.isCoarse ? [...end] : null;
    const chord = pen && end ? Math.hypot(end[0] - pen[0], end[1] - pen[1]) : 0;
    const pieces = stride === 1 ? Math.min(Math.ceil(chord / LONGEST_CHORD), 16) : 1;
    for (let k = 1; k < pieces; k++) reach(pixelAt({ row, share: low + ((high - low) * k) / pieces }), times[row]);
    reach(end, times[row]);
  }
  Object.assign(context, {
    strokeStyle: figure.edge[theme()],
    lineWidth: 1.5,
    lineCap: frames.isCoarse ? "round" : "butt",
  });
  for (const [index, { path }] of paths.entries()) {
    context.globalAlpha = 0.8 * (1 - index / FADES);
    context.stroke(path);
  }
  Object.assign(context, { globalAlpha: 1, lineCap: "round" });
}

export function paintOverlay({ context, lens }, path) {
  Object.assign(context, { strokeStyle: seriesColor(0), lineWidth: 2.5 });
  context.setLineDash([0.5, 4.5]);
  strokeCurve(context, path.length / 2, (index) => lens.at([path[2 * index], path[2 * index + 1]]));
  context.setLineDash([]);
}

/** A ring spreads from each impact for the time `fresh`, and a small one stays. */
export function paintImpacts({ context, lens, colors }, events, t, fresh) {
  const last = countUpTo(events.times, t);
  const first = Math.min(countBefore(events.times, t), Math.max(last - 20 * MARKS, 0));
  const recent = indices(last - first).filter((k) => Number.isFinite(events.place(first + k)[0]));
  Object.assign(context, { strokeStyle: colors.mark, lineWidth: 1.5 });
  for (const [newer, k] of recent.slice(-MARKS).reverse().entries()) {
    const [place, age] = [events.place(first + k), (t - events.times[first + k]) / fresh];
    const [x, y] = lens.at(place);
    const rings = [[2.5, 0.7 * (1 - newer / MARKS)], ...(age < 1 && newer < RINGS ? [[8 + 12 * age, 1 - age]] : [])];
    for (const [radius, opacity] of rings) {
      context.globalAlpha = opacity;
      context.beginPath();
      context.arc(x, y, radius, 0, TAU);
      context.stroke();
    }
  }
  context.globalAlpha = 1;
}

/** In space it lies in the plane z = 0. Returns its pitch. */
export function paintGrid({ context, lens, colors }) {
  const { isSpatial } = lens;
  const step = roundStep(GRID_PITCH / lens.scale);
  const reach = ((isSpatial ? 2 : 0.5) * Math.max(lens.width, lens.height)) / lens.scale;
  const centre = isSpatial ? lens.anchor : lens.pointOf([lens.width / 2, lens.height / 2]);
  const [xs, ys] = [0, 1].map((axis) => multiples(centre[axis] - reach, centre[axis] + reach, step));
  Object.assign(context, { strokeStyle: colors.grid, lineWidth: 1 });
  const line = (a, b) => join(context, [lens.at(a), lens.at(b)]);
  for (const x of xs) line([x, centre[1] - reach], [x, centre[1] + reach]);
  for (const y of ys) line([centre[0] - reach, y], [centre[0] + reach, y]);
  return step;
}

/** The three directions of space, in a corner. */
export function paintCompass({ context, lens }) {
  Object.assign(context, { font: "12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  for (const [axis, name] of ["x", "y", "z"].entries()) {
    const [across, up] = lens.project(indices(3).map((own) => Number(own === axis)));
    const along = (length) => [lens.width - 44 + length * across, lens.height - 44 - length * up];
    const color = seriesColor([3, 2, 0][axis]);
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 1.5 });
    join(context, [along(0), along(24)]);
    context.fillText(name, ...along(33));
  }
}
