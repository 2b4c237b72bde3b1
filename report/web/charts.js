// uPlot, set up with the page's colours and ticks.

import { element, onTheme, themeColor } from "./dom.js";
import { extent, indices, multiples, roundStep, spellToStep, widen } from "./numbers.js";

const FONT = "11px system-ui, sans-serif";

/** The room for the labels on the left, which keeps the charts of a run in line. In pixels. */
const GUTTER = 62;
const LETTER_WIDTH = 6.3;

/** A shorter drag is a click. */
const LEAST_DRAG = 6;

/** `words` names the whole numbers, and `label` spells any other tick. */
function axis(pitch, { words, label = spellToStep, isWhole, isBare }) {
  let step = 1;
  return {
    font: FONT,
    stroke: () => themeColor("faint"),
    grid: { stroke: () => themeColor("grid"), width: 1 },
    ticks: { show: false },
    // uPlot's own ticks end at 1e32, and an orbit's energy is beyond that. So it is given one step that always fits.
    incrs: [1e300],
    space: 1e-9,
    splits: (plot, side, low, high) => {
      const room = (side === 0 ? plot.bbox.width : plot.bbox.height) / uPlot.pxRatio;
      step = roundStep((high - low) / Math.max(room / pitch, 4));
      const widest = Math.max(label(low, step).length, label(high, step).length) * LETTER_WIDTH;
      if (side === 0 && widest > pitch) step = roundStep((1.6 * (high - low) * widest) / room);
      if (words || isWhole) step = Math.max(step, 1);
      if (words && words.length * 12 < room && side === 1) return indices(words.length);
      return isBare ? [] : multiples(low, high, step);
    },
    values: (_, ticks) => ticks.map((tick) => (words ? words[tick]?.slice(0, 24) || "none" : label(tick, step))),
  };
}

/**
 * Adds a chart to `host`, and keeps it as wide as that.
 *
 * `across` and `up` each have a `range` function and what `axis` takes; without the function, `up` fits the data in view.
 * `series` has a colour for each column of `data` after the first. `paint` draws anything else, in the canvas's pixels.
 * `zoom` is given a stretch that was dragged over, and `pick` a point that was clicked.
 */
export function addChart(host, { name, height, across, up = {}, data, series = [], paint, zoom, pick }) {
  const frame = element("div", { class: "chart", role: "img", "aria-label": name });
  host.append(frame);
  const fit = (_, low, high) => (up.words ? [-0.5, up.words.length - 0.5] : widen(extent([low, high]), 0.08));
  const gutter = (_, labels) => Math.max(GUTTER, ...(labels ?? []).map((own) => 8 + LETTER_WIDTH * own.length));
  const clipped = (plot) => {
    const { ctx: context, bbox } = plot;
    context.save();
    context.beginPath();
    context.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    context.clip();
    paint?.(context, (x, y) => [plot.valToPos(x, "x", true), plot.valToPos(y, "y", true)], uPlot.pxRatio);
    context.restore();
  };
  const dragged = (plot) => {
    const { left, width } = plot.select;
    if (width >= LEAST_DRAG) zoom([plot.posToVal(left, "x"), plot.posToVal(left + width, "x")]);
    plot.setSelect({ width: 0, height: 0 }, false);
  };
  // uPlot would swallow a click whose pointer has moved by one pixel.
  const drag = { x: Boolean(zoom), setScale: false, dist: LEAST_DRAG, click: () => {} };
  const lines = series.map((stroke) => ({ stroke, width: 1.5, points: { show: false } }));
  const options = {
    width: frame.clientWidth || 300,
    height,
    pxAlign: 0,
    padding: [6, 18, 0, 0],
    legend: { show: false },
    cursor: { x: false, y: false, points: { show: false }, drag },
    scales: { x: { time: false, range: across.range }, y: { range: up.range ?? fit } },
    axes: [
      { ...axis(80, across), size: 24 },
      { ...axis(34, up), size: gutter },
    ],
    series: [{}, ...(data ? lines : [{ points: { show: false } }])],
    hooks: { draw: [clipped], setSelect: zoom ? [dragged] : [] },
  };
  const plot = new uPlot(options, data ?? [across.range(), [null, null]], frame);
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = plot.over.getBoundingClientRect();
    return [plot.posToVal(clientX - left, "x"), plot.posToVal(clientY - top, "y")];
  };
  let pressedAt = 0;
  plot.over.addEventListener("pointerdown", (event) => {
    pressedAt = event.clientX;
  });
  plot.over.addEventListener("click", (event) => {
    if (!zoom || Math.abs(event.clientX - pressedAt) < LEAST_DRAG) pick?.(pointOf(event));
  });
  const sizes = new ResizeObserver(() => {
    if (frame.clientWidth > 0 && frame.clientWidth !== plot.width) plot.setSize({ width: frame.clientWidth, height });
  });
  sizes.observe(frame);
  const forgetTheme = onTheme(() => plot.redraw(false));
  return {
    plot,
    /** Asks both ranges afresh. */
    refresh: () => plot.setScale("x", { min: across.range()[0], max: across.range()[1] }),
    remove() {
      sizes.disconnect();
      forgetTheme();
      plot.destroy();
      frame.remove();
    },
  };
}

/** A line or a dot over a chart. It returns what moves it, to shares of the two ranges. */
export function addMarker(chart, kind) {
  const marker = element("div", { class: kind });
  chart.plot.over.append(marker);
  return (x, y = 1) => {
    marker.hidden = !(x >= 0 && x <= 1 && y >= 0 && y <= 1);
    Object.assign(marker.style, { left: `${100 * x}%`, top: `${100 - 100 * y}%` });
  };
}

export const shareOf = (value, [low, high]) => (value - low) / (high - low);

/** Joins the points that `pointAt` gives, with a gap at each that is not finite. */
export function strokeCurve(context, count, pointAt) {
  let isDown = false;
  context.beginPath();
  for (let index = 0; index < count; index++) {
    const [x, y] = pointAt(index);
    const isFine = Number.isFinite(x + y);
    if (isFine && isDown) context.lineTo(x, y);
    else if (isFine) context.moveTo(x, y);
    isDown = isFine;
  }
  context.stroke();
}
