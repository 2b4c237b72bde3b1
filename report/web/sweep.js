// A sweep as a curve or a map, and the numbers of any one of its cases.

import { addChart, addMarker, shareOf, strokeCurve } from "./charts.js";
import { card, data, element, facts, menu, remark, seriesColor, swatch, toolbar } from "./dom.js";
import { cell, clamp, extent, indices, spell, unpack, widen } from "./numbers.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowDown: [1, -1], ArrowUp: [1, 1] };

class Field {
  constructor({ name, values, words }) {
    Object.assign(this, { name, values: unpack(values), words: words.length > 0 ? words : undefined });
    this.extent = extent(this.values);
  }

  at(row) {
    return cell(this.values, row);
  }

  spell(value, digits = 7) {
    if (this.words) return this.words[value] || "none";
    return Number.isInteger(value) && Math.abs(value) < 1e9 ? String(value) : spell(value, digits);
  }

  levels() {
    return Float64Array.from(new Set(this.values)).sort();
  }

  color(value) {
    if (this.words) return (this.words[value] && data.colors.series[value]) || data.colors.none;
    const { ramp } = data.colors;
    const place = (shareOf(value, this.extent) || 0) * (ramp.length - 1);
    const below = clamp(Math.floor(place), 0, ramp.length - 2);
    return `rgb(${ramp[below].map((own, i) => Math.round(own + (place - below) * (ramp[below + 1][i] - own)))})`;
  }

  key() {
    if (!this.words) {
      const bar = element("i", {
        class: "ramp",
        style: `background: linear-gradient(90deg, ${data.colors.ramp.map((own) => `rgb(${own})`)})`,
      });
      return [element("span", {}, spell(this.extent[0]), bar, spell(this.extent[1]))];
    }
    const named = indices(Math.min(this.words.length, data.colors.series.length));
    const others = this.words.length > named.length ? [element("span", {}, swatch(data.colors.none), "others")] : [];
    return [...named.map((value) => element("span", {}, swatch(this.color(value)), this.spell(value))), ...others];
  }
}

/** The cells of a grid fill its range. */
function scaleOf(field, isTiled) {
  const levels = field.levels();
  const half = isTiled && levels.length > 1 ? (field.words ? 1 : levels[1] - levels[0]) / 2 : 0;
  const range = widen([field.extent[0] - half, field.extent[1] + half], half ? 0 : 0.04);
  return { field, half, words: field.words, range: () => (field.words ? [-0.5, field.words.length - 0.5] : range) };
}

function paintCases(context, at, ratio, { rows, scales, result, isMap, isJoined }) {
  const [across, up] = scales;
  const pixelOf = (row, side = 0) => at(across.field.at(row) + side * across.half, up.field.at(row) + side * up.half);
  Object.assign(context, { strokeStyle: seriesColor(0), lineWidth: 1.5 * ratio });
  if (isJoined) strokeCurve(context, rows.length, (index) => pixelOf(rows[index]));
  if (isJoined && rows.length > 150) return;
  for (const row of rows.filter((own) => Number.isFinite(result.at(own)))) {
    context.fillStyle = isMap || result.words ? result.color(result.at(row)) : seriesColor(0);
    if (across.half > 0) {
      // Out to whole pixels, which leaves no seam between the cells.
      const [[left, bottom], [right, top]] = [pixelOf(row, -1), pixelOf(row, 1)];
      const [x, y] = [Math.floor(left), Math.floor(top)];
      context.fillRect(x, y, Math.ceil(right) - x, Math.ceil(bottom) - y);
    } else {
      context.beginPath();
      context.arc(...pixelOf(row), 3 * ratio, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** Returns what removes the picture. `select` is given each case that is clicked, or reached by the arrow keys. */
function addCases(host, view, rows, selected, select) {
  const isMap = Boolean(view.up) && view.up !== view.across;
  const scales = [view.across, isMap ? view.up : view.result].map((field) => scaleOf(field, isMap && view.isGrid));
  const sharesOf = (row) => scales.map((scale) => shareOf(scale.field.at(row), scale.range()));
  const nearest = (candidates, [x, y]) => {
    const miss = (row) => Math.hypot(sharesOf(row)[0] - x, isMap || !view.isGrid ? sharesOf(row)[1] - y || 0 : 0);
    return candidates.reduce((best, row) => (miss(row) < miss(best) ? row : best), candidates[0]);
  };
  let present;
  const choose = (row) => {
    present = row ?? present;
    if (present === undefined) return;
    moveDot(...sharesOf(present));
    select(present);
  };
  const keydown = (event) => {
    if (!Object.hasOwn(ARROWS, event.key)) return;
    event.preventDefault();
    const [[axis, side], from] = [ARROWS[event.key], sharesOf(present)];
    choose(
      nearest(
        rows.filter((row) => side * (sharesOf(row)[axis] - from[axis]) > 0),
        from,
      ),
    );
  };
  const frame = element("div", { id: "cases", tabindex: 0, keydown });
  const key = isMap ? [element("b", {}, view.result.name), ...view.result.key()] : [];
  const legends = [
    element("div", { class: "legend" }, scales[1].field.name),
    element("p", { class: "across" }, view.across.name),
  ];
  host.replaceChildren(legends[0], frame, legends[1], element("div", { class: "legend" }, key));
  const picture = {
    rows,
    scales,
    result: view.result,
    isMap,
    isJoined: !isMap && view.isGrid && !scales.some((own) => own.words),
  };
  const chart = addChart(frame, {
    name: `${view.result.name} against ${view.across.name}${isMap ? ` and ${view.up.name}` : ""}`,
    height: clamp(innerHeight - 330, 300, 560),
    across: scales[0],
    up: scales[1],
    paint: (context, at, ratio) => paintCases(context, at, ratio, picture),
    pick: (point) =>
      choose(
        nearest(
          rows,
          scales.map((scale, axis) => shareOf(point[axis], scale.range())),
        ),
      ),
  });
  const moveDot = addMarker(chart, "dot");
  choose(nearest(rows, sharesOf(selected)));
  return chart.remove;
}

/** The options that run a case alone. A model's names and modes hold no quote, and labels are not among them. */
function optionsOf(given, row, seed) {
  const option = (field) => {
    const value = field.words ? field.words[field.at(row)] : field.at(row);
    return field.name === "seed" && seed ? `--seed ${seed}` : `--set '${field.name}=${value}'`;
  };
  return given.map(option).join(" ");
}

export function showSweep(sweep, stage, column) {
  const [given, results] = [sweep.given, sweep.results].map((fields) => fields.map((field) => new Field(field)));
  const axes = sweep.axes.map((name) => [...given, ...results].find((field) => field.name === name));
  const offered = results.filter((field, index) => index === sweep.chosen || (index > 0 && field.values.length > 1));
  const view = { across: axes[0], up: axes[1], result: results[sweep.chosen], isGrid: sweep.isGrid };
  const held = new Map(axes.map((field) => [field, field.at(0)]));
  const [picture, sliders, details] = [element("div"), toolbar(), element("div")];
  let [selected, remove] = [0, null];
  const select = (row) => {
    selected = row;
    const rows = (fields, digits) => facts(fields.map((field) => [field.name, field.spell(field.at(row), digits)]));
    const options = element("pre", { id: "options" }, optionsOf(given, row, sweep.seeds[row]));
    details.replaceChildren(rows(given, 15), remark("To run it alone, add:"), options, rows(results, 7));
  };
  const further = () => (sweep.isGrid ? axes.filter((field) => field !== view.across && field !== view.up) : []);
  const redraw = () => {
    const fixed = further();
    const rows = indices(results[0].values.length).filter((row) => fixed.every((own) => own.at(row) === held.get(own)));
    rows.sort((a, b) => view.across.at(a) - view.across.at(b));
    remove?.();
    remove = addCases(picture, view, rows, selected, select);
  };
  const slider = (field) => {
    const [levels, shown] = [field.levels(), element("output", {}, field.spell(held.get(field)))];
    const input = ({ target }) => {
      held.set(field, levels[target.value]);
      shown.textContent = field.spell(held.get(field));
      redraw();
    };
    const value = levels.indexOf(held.get(field));
    return element(
      "label",
      {},
      field.name,
      element("input", { type: "range", max: levels.length - 1, value, input }),
      shown,
    );
  };
  const refresh = () => {
    sliders.replaceChildren(...further().map(slider));
    redraw();
  };
  const chooser = (label, part, fields) =>
    menu(
      label,
      fields.map((field) => field?.name ?? "nothing"),
      fields.indexOf(view[part]),
      (index) => {
        view[part] = fields[index];
        refresh();
      },
    );
  const ways = axes.length > 1 && [chooser("Across", "across", axes), chooser("Up", "up", [undefined, ...axes])];
  stage.append(card("sweep", "Cases", toolbar(chooser("Result", "result", offered), ways), sliders, picture));
  column.append(card("case", "This case", remark("Click the picture, or use the arrow keys on it."), details));
  refresh();
}
