// The stretch of time that the charts share, and the chart of events, modes and contacts.

import { addChart, addMarker, shareOf } from "./charts.js";
import { button, element, remark, seriesColor, themeColor, toolbar } from "./dom.js";
import { clamp, countBefore, countUpTo, unpack, widen } from "./numbers.js";

/** In pixels. */
const LANE_HEIGHT = 18;

export class TimeWindow {
  #charts = new Set();

  constructor(player) {
    this.player = player;
    this.whole = widen([player.start, player.end], 0);
    this.range = this.whole;
    // A cursor that moves out of view turns the page.
    player.follow((t) => {
      const [low, high] = this.range;
      if (t < low || t > high) this.show([t - 0.1 * (high - low), t + 0.9 * (high - low)]);
    });
  }

  show([low, high]) {
    const [start, end] = this.whole;
    const width = clamp(high - low, 1e-12 * Math.max(Math.abs(start), Math.abs(end)), end - start);
    const first = clamp(low, start, end - width);
    this.range = width === end - start ? this.whole : [first, first + width];
    for (const chart of this.#charts) chart.refresh();
    this.player.seek(clamp(this.player.t, ...this.range));
  }

  /** A chart against time with the cursor on it. A click seeks, a drag zooms, and a double click shows all again. */
  addChart(host, options) {
    const pick = ([t]) => this.player.pauseAt(t);
    const chart = addChart(host, {
      ...options,
      across: { range: () => this.range },
      zoom: (own) => this.show(own),
      pick,
    });
    chart.plot.over.addEventListener("dblclick", () => this.show(this.whole));
    const moveCursor = addMarker(chart, "cursor");
    const forget = this.player.follow((t) => moveCursor(shareOf(t, this.range)));
    this.#charts.add(chart);
    return () => {
      forget();
      this.#charts.delete(chart);
      chart.remove();
    };
  }

  controls() {
    const scale = (factor) => () => this.show(this.range.map((end) => this.player.t + factor * (end - this.player.t)));
    return [
      button("+", "Zoom in on the time", scale(0.25)),
      button("−", "Zoom out of the time", scale(4)),
      button("All", "Show the whole run", () => this.show(this.whole)),
    ];
  }
}

function paintSpans(context, lane, xOf, [top, height], [low, high]) {
  const last = countUpTo(lane.times, high);
  for (let change = Math.max(countUpTo(lane.times, low) - 1, 0); change < last; change++) {
    const word = lane.values[change];
    if (Number.isNaN(word)) continue;
    const [from, to] = [lane.times[change], lane.times[change + 1] ?? high].map((t) => xOf(clamp(t, low, high)));
    context.fillStyle = seriesColor(word);
    context.fillRect(Math.min(from, xOf(high) - 2), top, Math.max(to - from, 2), height);
  }
}

function paintTicks(context, events, xOf, [top, height], [low, high]) {
  const [faint, mark] = [themeColor("faint"), themeColor("mark")];
  // Where the events are left out of the page, they are one band.
  if (events.count > events.times.length) {
    const [from, to] = [events.first - 1, events.first].map((event) => xOf(clamp(events.times[event], low, high)));
    context.fillStyle = faint;
    context.fillRect(from, top + height / 4, to - from, height / 2);
  }
  for (let event = countBefore(events.times, low); events.times[event] <= high; event++) {
    const isImpact = events.label(event).kind === "impact";
    context.fillStyle = isImpact ? mark : faint;
    context.fillRect(xOf(events.times[event]) - 1, top + (isImpact ? 0 : height / 2), 2, height / (isImpact ? 1 : 2));
  }
}

/** The first lane has the events. Each other is labelled with what holds at the cursor. */
export function addTimeline(host, run, events, timeWindow) {
  const lanes = run.lanes.map((lane) => ({ ...lane, times: unpack(lane.times), values: unpack(lane.values) }));
  const paint = (context, at) => {
    const xOf = (t) => at(t, 0)[0];
    const band = (lane) => [at(0, -lane - 0.12)[1], at(0, -0.76)[1] - at(0, 0)[1]];
    paintTicks(context, events, xOf, band(0), timeWindow.range);
    context.globalAlpha = 0.45;
    for (const [index, lane] of lanes.entries()) paintSpans(context, lane, xOf, band(index + 1), timeWindow.range);
  };
  const scroller = element("div", { class: "lanes", tabindex: lanes.length > 12 ? 0 : undefined });
  host.append(toolbar(timeWindow.controls(), remark("Click a chart to seek, or drag over it to zoom.")), scroller);
  const up = { range: () => [-1 - lanes.length, 0], isBare: true };
  if (events.count === 0 && lanes.length === 0) return;
  timeWindow.addChart(scroller, {
    name: "Events, modes and contacts",
    height: 30 + LANE_HEIGHT * (1 + lanes.length),
    up,
    paint,
  });
  const labels = lanes.map(() => element("div"));
  scroller
    .querySelector(".u-over")
    .append(element("div", { class: "labels" }, element("div", { class: "first" }, "events"), labels));
  timeWindow.player.follow((t) => {
    for (const [index, lane] of lanes.entries()) {
      const word = lane.words[lane.values[countUpTo(lane.times, t) - 1]];
      labels[index].textContent = word ? `${lane.name}: ${word}` : lane.name;
      labels[index].classList.toggle("idle", !word);
    }
  });
  if (run.allLanes > lanes.length) host.append(remark(`${run.allLanes - lanes.length} more lanes are left out.`));
}
