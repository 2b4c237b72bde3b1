// The events of a run, and their table.

import { button, element, menu, remark, toolbar } from "./dom.js";
import { cell, clamp, countBefore, countUpTo, indices, unpack } from "./numbers.js";

const PAGE_ROWS = 12;

export class Events {
  constructor({ times, labels, labelOf, places, first, count }) {
    Object.assign(this, {
      times: unpack(times),
      labels,
      labelOf: unpack(labelOf),
      places: places.map(unpack),
      first,
      count,
    });
    this.hasImpacts = labels.some((label) => label.kind === "impact");
  }

  label(event) {
    return this.labels[cell(this.labelOf, event)];
  }

  /** Where an impact lands. Any other event has no numbers there. */
  place(event) {
    return this.places.map((column) => cell(column, event));
  }

  /** Its place among all the run's events, from 1. */
  number(event) {
    return 1 + (event < this.first ? event : event + this.count - this.times.length);
  }

  steps(player) {
    return {
      noun: "event",
      back: () => player.pauseAt(this.times[countBefore(this.times, player.t) - 1] ?? player.start),
      ahead: () => player.pauseAt(this.times[countUpTo(this.times, player.t)] ?? player.end),
    };
  }
}

function eventRow(events, event, player, choose) {
  const [{ name, kind }, time] = [events.label(event), player.spell(events.times[event], 9)];
  const cells = [events.number(event), element("button", { type: "button" }, time), kind, name];
  return element(
    "tr",
    { click: () => choose(event) },
    cells.map((own) => element("td", {}, own)),
  );
}

/** The table turns its pages with the cursor. `onSeek` is called when a row has moved that. */
export function addEventTable(host, events, player, onSeek) {
  const [body, range] = [element("tbody"), element("span", { class: "remark" })];
  let [listed, times, page, chosen, seen] = [indices(events.times.length), events.times, null, null, null];
  const choose = (event) => {
    chosen = listed.indexOf(event);
    player.pauseAt(events.times[event]);
    onSeek();
  };
  const latest = () => (times[chosen] === player.t ? chosen : countUpTo(times, player.t) - 1);
  const turnTo = (wanted) => {
    const next = clamp(wanted, 0, Math.ceil(listed.length / PAGE_ROWS) - 1);
    const rows = listed.slice(PAGE_ROWS * next, PAGE_ROWS * (next + 1));
    if (next !== page) body.replaceChildren(...rows.map((event) => eventRow(events, event, player, choose)));
    page = next;
    range.textContent = `${PAGE_ROWS * page + 1} to ${PAGE_ROWS * page + rows.length} of ${listed.length}`;
    for (const [index, row] of [...body.rows].entries())
      row.setAttribute("aria-current", PAGE_ROWS * page + index === latest());
  };
  const turnToCursor = () => turnTo(Math.floor(latest() / PAGE_ROWS));
  player.follow(() => {
    if (latest() !== seen) turnToCursor();
    seen = latest();
  });
  const kinds = [...new Set(events.labels.map((label) => label.kind))];
  const filter = (index) => {
    listed = indices(events.times.length).filter(
      (event) => index === 0 || events.label(event).kind === kinds[index - 1],
    );
    [times, page, chosen] = [listed.map((event) => events.times[event]), null, null];
    turnToCursor();
  };
  const heads = ["No.", "t", "Kind", "Name"].map((head) => element("th", { scope: "col" }, head));
  const pager = [
    button("‹", "Earlier events", () => turnTo(page - 1)),
    button("›", "Later events", () => turnTo(page + 1)),
    range,
  ];
  host.append(
    toolbar(
      listed.length > PAGE_ROWS && element("span", { class: "pager" }, pager),
      kinds.length > 1 && menu("Kind", ["all", ...kinds], 0, filter),
    ),
    element("table", {}, element("thead", {}, element("tr", {}, heads)), body),
  );
  const omitted = events.count - events.times.length;
  if (omitted > 0) {
    host.append(remark(`After the first ${events.first}, ${omitted} events are left out. A .json file has them all.`));
  }
}
