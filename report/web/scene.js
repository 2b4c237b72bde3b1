// The animated scene, and the controls of its view.

import { Camera, steer, ZOOM_STEP } from "./camera.js";
import { button, element, menu, oncePerFrame, onTheme, remark, themeColor, toolbar } from "./dom.js";
import { Frames, Overlays, TRAIL } from "./frames.js";
import { spell, spellToStep } from "./numbers.js";
import { paintCompass, paintGrid, paintImpacts, paintOverlay, paintShape, paintTexts, paintTrail } from "./painting.js";
import { bindKeys } from "./player.js";

const TRAILS = ["as drawn", "whole paths", "none"];

/** A ring spreads from an impact for so many seconds of the replay. */
const RING_SECONDS = 0.5;

function figureName({ name, form, index }) {
  return name ?? `${form} ${index + 1}`;
}

/** The figures whose origins move. */
function movers(frames) {
  return frames.figures.filter((own) => own.form !== "text" && own.columns.slice(2, 5).some((one) => one.length > 1));
}

function paintScene(brush, { frames, overlays, events, player, choices }, moment) {
  const posed = frames.figures.map((figure) => ({ figure, numbers: frames.numbers(figure, moment) }));
  const shown = posed.filter((own) => own.numbers);
  const layer = (wanted) => shown.filter((own) => own.figure.layer === wanted);
  for (const { figure, numbers } of layer(0)) paintShape(brush, figure, numbers);
  for (const path of overlays?.at(player.t) ?? []) paintOverlay(brush, path);
  const durationOf = ({ figure, numbers }) =>
    [numbers[TRAIL], numbers[TRAIL] > 0 || figure.isBody ? Infinity : 0, 0][choices.trails];
  const trailing = shown.filter((own) => durationOf(own) > 0);
  for (const own of trailing) paintTrail(brush, frames, own.figure, player.t, durationOf(own), trailing.length);
  for (const { figure, numbers } of [...layer(1), ...layer(2)]) paintShape(brush, figure, numbers);
  if (choices.marksImpacts) paintImpacts(brush, events, player.t, RING_SECONDS * player.speed);
  paintTexts(brush, layer(3));
  if (frames.isSpatial) paintCompass(brush);
}

function viewControls(camera, choices, events, redraw) {
  const act = (action) => () => {
    action();
    redraw();
  };
  const candidates = [null, ...movers(camera.frames).map((figure) => figure.index)];
  const names = candidates.map((index) => (index === null ? "nothing" : figureName(camera.frames.figures[index])));
  const follow = menu("Follow", names, candidates.indexOf(camera.follows), (index) => {
    camera.follow(candidates[index]);
    redraw();
  });
  const zoomIn = act(() => camera.magnify(ZOOM_STEP));
  const zoomOut = act(() => camera.magnify(1 / ZOOM_STEP));
  const reset = act(() => {
    camera.reset();
    follow.control.selectedIndex = candidates.indexOf(camera.follows);
  });
  bindKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: reset });
  const toggleMarks = act(() => {
    choices.marksImpacts = !choices.marksImpacts;
  });
  return toolbar(
    button("+", "Zoom in", zoomIn),
    button("−", "Zoom out", zoomOut),
    button("Reset", "Reset the view", reset),
    follow,
    menu("Trails", TRAILS, 0, (index) => {
      choices.trails = index;
      redraw();
    }),
    events.hasImpacts &&
      element("label", {}, element("input", { type: "checkbox", checked: "", change: toggleMarks }), "Impacts"),
  );
}

/** Returns the picture, and what goes beneath the transport. */
export function sceneView(run, player, events) {
  const frames = new Frames(run.scene);
  const camera = new Camera(run.scene, frames);
  const overlays = run.scene.overlays && new Overlays(run.scene.overlays, run.span);
  const choices = { trails: 0, marksImpacts: true };
  const move = frames.isSpatial ? "turn it, and with Shift they move it" : "move it";
  const label = `The scene. The arrow keys ${move}.`;
  const canvas = element("canvas", { id: "scene", tabindex: 0, role: "img", "aria-label": label });
  const [pitch, pointer] = [element("span"), element("output", { id: "pointer", "aria-live": "off" })];
  const draw = () => {
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    if (width === 0 || height === 0) return;
    [canvas.width, canvas.height] = [Math.round(ratio * width), Math.round(ratio * height)];
    const context = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round" });
    context.scale(ratio, ratio);
    const moment = frames.moment(player.t);
    const colors = Object.fromEntries(["paper", "grid", "mark"].map((name) => [name, themeColor(name)]));
    const brush = { context, lens: camera.lens(moment, width, height), colors };
    pitch.textContent = `grid ${spell(paintGrid(brush))}`;
    paintScene(brush, { frames, overlays, events, player, choices }, moment);
  };
  const redraw = oncePerFrame(draw);
  player.follow(draw);
  onTheme(redraw);
  new ResizeObserver(redraw).observe(canvas);
  steer(canvas, camera, redraw);
  canvas.addEventListener("pointermove", (event) => {
    if (frames.isSpatial || !camera.last) return;
    const { left, top } = canvas.getBoundingClientRect();
    const point = camera.last.pointOf([event.clientX - left, event.clientY - top]);
    pointer.textContent = point.map((own) => spellToStep(own, 1 / camera.last.scale)).join(", ");
  });
  canvas.addEventListener("pointerleave", () => pointer.replaceChildren());
  const coarse = `This run is too long for a page to hold its motion. The scene steps through ${frames.times.length} moments of it.`;
  return {
    picture: element("div", { class: "stage" }, canvas, element("div", { class: "caption" }, pitch, pointer)),
    controls: [viewControls(camera, choices, events, redraw), frames.isCoarse && remark(coarse)],
  };
}
