// The iterates of an optimization, played one after another.

import { addChart, addMarker, shareOf, strokeCurve } from "./charts.js";
import { card, element, facts, remark, seriesColor, swatch } from "./dom.js";
import { extent, indices, spell, unpack, widen } from "./numbers.js";
import { bindKeys, Player, transport } from "./player.js";

/** The columns of an iterate's row. The variables come after these. */
const [ITERATION, OBJECTIVE, VIOLATION, BARRIER, VARIABLES] = [0, 1, 2, 3, 4];

/** So many earlier iterates show faintly behind the present one. */
const GHOSTS = 4;

function legendOf(entries) {
  return element(
    "div",
    { class: "legend" },
    entries.map(([name, color]) => element("span", {}, swatch(color), name)),
  );
}

function addCurve(host, [across, up], curves, color, player) {
  const present = () => Math.floor(player.t);
  // The best curve is near the last, and the range holds it too, so that the picture settles.
  const range = (axis) => () =>
    widen(extent([...curves[present()][axis], ...curves.at(-1)[axis]]), axis === 0 ? 0 : 0.1);
  const paint = (context, at, ratio) => {
    for (const age of indices(Math.min(GHOSTS, present()) + 1).reverse()) {
      const [xs, ys] = curves[present() - age];
      Object.assign(context, {
        strokeStyle: color,
        globalAlpha: age ? 0.3 / age : 1,
        lineWidth: (age ? 1.2 : 2.5) * ratio,
      });
      strokeCurve(context, xs.length, (point) => at(xs[point], ys[point]));
    }
  };
  const name = `${up} against ${across}`;
  host.append(legendOf([[name, color]]));
  const chart = addChart(host, { name, height: 220, across: { range: range(0) }, up: { range: range(1) }, paint });
  player.follow(() => chart.refresh());
}

function addMeasures(host, descent, rows, player) {
  const numbers = rows.map((row) => row[ITERATION]);
  const range = widen(extent(numbers), 0);
  const decades = { isWhole: true, label: (decade) => `1e${decade}` };
  const charts = [
    [[OBJECTIVE], (value) => value, {}],
    [[VIOLATION, BARRIER], Math.log10, decades],
  ];
  for (const [measures, height, up] of charts) {
    const heights = (measure) =>
      rows.map((row) => (Number.isFinite(height(row[measure])) ? height(row[measure]) : null));
    const [names, series] = [measures.map((own) => descent.columns[own]), measures.map((own) => seriesColor(own + 1))];
    const pick = ([x]) => player.pauseAt(numbers.findLastIndex((number) => number <= x + 0.5));
    host.append(legendOf(names.map((name, place) => [name, series[place]])));
    const [across, data] = [{ range: () => range, isWhole: true }, [numbers, ...measures.map(heights)]];
    const chart = addChart(host, {
      name: `${names.join(" and ")} at each iteration`,
      height: 150,
      across,
      up,
      data,
      series,
      pick,
    });
    const moveCursor = addMarker(chart, "cursor");
    player.follow((index) => moveCursor(shareOf(numbers[Math.floor(index)], range)));
  }
}

/** With a `stage`, the curves go there and the keys are the iterates'. */
export function showDescent(descent, stage, column) {
  const rows = descent.iterates.map((iterate) => unpack(iterate.row));
  const numbers = rows.map((row) => row[ITERATION]);
  const player = new Player([0, rows.length - 1], Math.max(3, rows.length / 15), numbers.indexOf(descent.best));
  const step = (direction) => () => player.pauseAt(Math.floor(player.t) + direction);
  const steps = { noun: "iterate", back: step(-1), ahead: step(1) };
  if (stage) bindKeys({ " ": () => player.toggle(), ",": steps.back, ".": steps.ahead, p: steps.back, n: steps.ahead });

  const ending = remark(
    `Status: ${descent.status}, after ${numbers.at(-1)} iterations. The best is iteration ${descent.best}.`,
  );
  const main = (stage ?? column).appendChild(card("iterates", "Iterates", ending));
  for (const [index, names] of descent.curves.entries()) {
    addCurve(
      main,
      names,
      descent.iterates.map((own) => own.curves[index].map(unpack)),
      seriesColor(index),
      player,
    );
  }
  main.append(transport(player, "Iteration", steps, numbers));
  const isApart = stage && descent.curves.length > 0;
  addMeasures(isApart ? column.appendChild(card("progress", "Progress")) : main, descent, rows, player);

  const [measures, variables] = [element("div"), element("div", { class: "scroll" })];
  const given = Object.entries(descent.given);
  const asked = given.length > 0 && [element("h3", {}, "Given"), facts(given)];
  column.append(card("variables", "At this iterate", measures, element("h3", {}, "Variables"), variables, asked));
  player.follow((index) => {
    const named = descent.columns.map((name, place) => [name, spell(rows[Math.floor(index)][place], 9)]);
    measures.replaceChildren(facts(named.slice(OBJECTIVE, VARIABLES)));
    variables.replaceChildren(facts(named.slice(VARIABLES)));
  });
}
