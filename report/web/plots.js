// The plots of a run: chosen channels against time, the energy, and a phase portrait.

import { addChart, addMarker, shareOf, strokeCurve } from "./charts.js";
import { button, element, menu, remark, seriesColor, swatch, toolbar } from "./dom.js";
import { between, cell, countUpTo, extent, indices, spell, unpack, widen } from "./numbers.js";

/** The ledger's channels, counted from its first. */
const [TOTAL_ENERGY, RESIDUAL] = [2, 7];

export class Channels {
  #columns = new Map();

  constructor(run) {
    Object.assign(this, { all: run.channels, names: run.channels.map((own) => own.name), times: unpack(run.times) });
    this.isThinned = run.isThinned;
  }

  column(channel) {
    if (!this.#columns.has(channel)) this.#columns.set(channel, unpack(this.all[channel].values));
    return this.#columns.get(channel);
  }

  varies(channel) {
    return this.column(channel).length > 1;
  }

  /** The times and then each channel, with the peaks among the rows. uPlot passes over `undefined`, and has a gap at `null`. */
  table(channels) {
    const peaks = channels.flatMap((channel, place) => {
      const [times, values] = ["times", "values"].map((key) =>
        unpack(this.all[channel].peaks?.[key] ?? { doubles: "" }),
      );
      return Array.from(times, (t, peak) => ({ t, place, value: values[peak] }));
    });
    peaks.sort((a, b) => b.t - a.t);
    const [columns, table] = [channels.map((channel) => this.column(channel)), [[], ...channels.map(() => [])]];
    const add = (t, valueAt) => {
      table[0].push(t);
      for (const place of channels.keys()) table[1 + place].push(Number.isNaN(valueAt(place)) ? null : valueAt(place));
    };
    for (const [row, t] of this.times.entries()) {
      // A peak at the time of a jump goes between its two sides.
      while (peaks.at(-1)?.t < t || (peaks.at(-1)?.t === t && this.times[row + 1] !== t)) {
        const peak = peaks.pop();
        add(peak.t, (place) => (place === peak.place ? peak.value : undefined));
      }
      add(t, (place) => cell(columns[place], row));
    }
    return table;
  }

  /** The time at which values are read for the cursor. Between rows that were thinned, nothing is known. */
  knownTime(t) {
    return this.isThinned ? this.times[Math.max(countUpTo(this.times, t) - 1, 0)] : t;
  }

  spellAt(channel, cursor) {
    const [t, column, { words }] = [this.knownTime(cursor), this.column(channel), this.all[channel]];
    if (words) return words[cell(column, Math.max(countUpTo(this.times, t) - 1, 0))];
    return spell(between(this.times, column, t), 5);
  }
}

/** A chart of some channels, under their names and their values at the cursor. Returns what removes it. */
function addPlot(host, channels, shown, timeWindow, { height = 130, colors = shown.map((_, own) => own), close }) {
  const values = shown.map(() => element("output", { "aria-live": "off" }));
  const names = shown.map((channel) => channels.names[channel]);
  const entry = (name, place) => element("span", {}, swatch(seriesColor(colors[place])), name, values[place]);
  const closer = close && button("×", `Remove the plot of ${names[0]}`, close);
  const plot = element("div", { class: "plot" }, element("div", { class: "legend" }, names.map(entry), closer));
  host.append(plot);
  const [data, series, up] = [channels.table(shown), colors.map(seriesColor), { words: channels.all[shown[0]].words }];
  const removeChart = timeWindow.addChart(plot, { name: `${names.join(", ")} against time`, height, data, series, up });
  const forget = timeWindow.player.follow((t) => {
    for (const [place, channel] of shown.entries()) values[place].textContent = channels.spellAt(channel, t);
  });
  return () => {
    forget();
    removeChart();
    plot.remove();
  };
}

export function addChosenPlots(host, run, channels, timeWindow) {
  const list = element("div");
  let added = 0;
  const add = (channel) => {
    const close = () => {
      remove();
      chooser.control.focus();
    };
    const remove = addPlot(list, channels, [channel], timeWindow, { colors: [added++], close });
  };
  const chooser = menu("Variable", channels.names, run.chosen[0] ?? 0, () => {});
  host.append(
    list,
    toolbar(
      chooser,
      button("Add plot", "Add a plot of the variable", () => add(chooser.control.selectedIndex)),
    ),
  );
  if (run.isThinned) {
    const [note, { player }] = [remark(""), timeWindow];
    const held = `The plots hold ${channels.times.length} moments of this long run, and the peaks between them.`;
    list.before(note);
    player.follow((t) => {
      note.textContent = `${held} The values shown are those at t = ${player.spell(channels.knownTime(t), 6)}.`;
    });
  }
  for (const channel of run.chosen) add(channel);
}

export function addEnergyPlots(host, run, channels, timeWindow) {
  const entries = indices(RESIDUAL).filter(
    (entry) => entry <= TOTAL_ENERGY || channels.varies(run.firstEnergy + entry),
  );
  const shown = entries.map((entry) => run.firstEnergy + entry);
  addPlot(host, channels, shown, timeWindow, { height: 190, colors: entries });
  addPlot(host, channels, [run.firstEnergy + RESIDUAL], timeWindow, { height: 100, colors: [RESIDUAL] });
  host.append(element("pre", { class: "ledger", "aria-label": "The ledger of the whole run" }, run.ledger));
}

/** A jump is dashed. Rows that were thinned are dots, since nothing is known between them. */
function paintPhase(context, pointAt, ratio, times, isThinned) {
  Object.assign(context, { strokeStyle: seriesColor(0), fillStyle: seriesColor(0), lineWidth: 1.2 * ratio });
  if (isThinned) {
    for (const row of times.keys())
      context.fillRect(...pointAt(row).map((own) => own - 0.7 * ratio), 1.4 * ratio, 1.4 * ratio);
    return;
  }
  const jumps = indices(times.length).filter((row) => times[row] === times[row - 1]);
  for (const [piece, first] of [0, ...jumps].entries()) {
    strokeCurve(context, (jumps[piece] ?? times.length) - first, (row) => pointAt(first + row));
  }
  context.setLineDash([3 * ratio, 4 * ratio]);
  context.globalAlpha = 0.6;
  for (const row of jumps) strokeCurve(context, 2, (side) => pointAt(row - side));
}

export function addPhasePortrait(host, run, channels, player) {
  const first = run.chosen[0] ?? 0;
  const pair = [first, first < run.coordinates ? first + run.coordinates : (run.chosen[1] ?? first)];
  const rangeOf = (axis) => widen(extent(channels.column(pair[axis])), 0.06);
  const ranges = [rangeOf(0), rangeOf(1)];
  const choose = (axis) => (channel) => {
    pair[axis] = channel;
    ranges[axis] = rangeOf(axis);
    chart.refresh();
    player.seek(player.t);
  };
  host.append(
    toolbar(menu("Across", channels.names, pair[0], choose(0)), menu("Up", channels.names, pair[1], choose(1))),
  );
  const valuesAt = (row) => pair.map((channel) => cell(channels.column(channel), row));
  const pick = (point) => {
    const miss = (row) =>
      Math.hypot(...valuesAt(row).map((own, i) => (own - point[i]) / (ranges[i][1] - ranges[i][0])));
    const nearest = indices(channels.times.length).reduce((best, row) => (miss(row) < miss(best) ? row : best));
    player.pauseAt(channels.times[nearest]);
  };
  const chart = addChart(host, {
    name: "Phase portrait",
    height: 300,
    across: { range: () => ranges[0] },
    up: { range: () => ranges[1] },
    paint: (context, at, ratio) =>
      paintPhase(context, (row) => at(...valuesAt(row)), ratio, channels.times, run.isThinned),
    pick,
  });
  const moveDot = addMarker(chart, "dot");
  player.follow((t) =>
    moveDot(
      ...pair.map((own, axis) =>
        shareOf(between(channels.times, channels.column(own), channels.knownTime(t)), ranges[axis]),
      ),
    ),
  );
}
