// Unpacks, searches and spells the numbers of a page.

/** A range narrower than this share of its values is rounding, and is shown as one value. */
const NARROWEST = 1e-13;

function bytesOf(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes.buffer;
}

/** A column that never changes has one value. */
export function unpack(packed) {
  if (packed === null || typeof packed === "number") return Float64Array.of(packed ?? NaN);
  if ("doubles" in packed) return new Float64Array(bytesOf(packed.doubles));
  if ("tops" in packed) {
    const tops = new Uint32Array(bytesOf(packed.tops));
    return new Float64Array(BigUint64Array.from(tops, (top) => BigInt(top) << 32n).buffer);
  }
  const values = new Float64Array(new Float32Array(bytesOf(packed.singles)));
  for (let i = 0; i < values.length; i++) values[i] = packed.offset + packed.scale * values[i];
  return values;
}

export function cell(column, row) {
  return column[column.length === 1 ? 0 : row];
}

function countWhile(sorted, holds) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const countUpTo = (times, t) => countWhile(times, (own) => own <= t);
export const countBefore = (times, t) => countWhile(times, (own) => own < t);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const indices = (count) => Array.from({ length: count }, (_, index) => index);

/** Between two rows it is on the line that joins them. At a jump it is the value after. */
export function between(times, column, t) {
  const row = Math.max(countUpTo(times, t) - 1, 0);
  if (column.length === 1 || row + 1 >= times.length || t <= times[row]) return cell(column, row);
  return column[row] + ((column[row + 1] - column[row]) * (t - times[row])) / (times[row + 1] - times[row]);
}

/** The least and the greatest that are finite. */
export function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return low <= high ? [low, high] : [0, 0];
}

/** With a margin of this share, and some width even for one value. */
export function widen([low, high], share) {
  const size = Math.max(Math.abs(low), Math.abs(high));
  const alone = size > 1e-300 ? 0.1 * size : 1;
  const margin = high - low > Math.max(NARROWEST * size, 1e-300) ? share * (high - low) : alone;
  return [low - margin, high + margin];
}

/** One, two or five times a power of ten, and not much less than this. */
export function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(least));
  return ([1, 2, 5].find((own) => 1.4 * own * decade >= least) ?? 10) * decade;
}

export function multiples(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return count > 0 && count < 1000 ? indices(count).map((k) => (first + k) * step) : [];
}

export function spell(value, digits = 6) {
  if (!Number.isFinite(value)) return "none";
  const rounded = Number(value.toPrecision(clamp(digits, 1, 17)));
  const size = Math.abs(rounded);
  return size === 0 || (size >= 1e-4 && size < 1e6) ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

/** With the digits that tell it from a value that is a step away. */
export function spellToStep(value, step) {
  return spell(value, 2 + Math.floor(Math.log10(Math.abs(value) || step)) - Math.floor(Math.log10(step)));
}
