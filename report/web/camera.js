// What is in view, and how the pointer and the keys move it.

import { clamp } from "./numbers.js";

/** Radians for each pixel of a drag, and the pixels that an arrow key stands for. */
const TURN = 0.008;
const KEY_PIXELS = 30;
export const ZOOM_STEP = 1.5;

/** Orthographic, with z up. */
export function projection([azimuth, elevation]) {
  const [sin, cos, rise, height] = [Math.sin(azimuth), Math.cos(azimuth), Math.sin(elevation), Math.cos(elevation)];
  return ([x, y, z]) => [cos * x + sin * y, rise * (cos * y - sin * x) + height * z];
}

export class Camera {
  constructor(scene, frames) {
    Object.assign(this, { scene, frames });
    this.reset();
  }

  reset() {
    Object.assign(this, { zoom: 1, direction: [...this.scene.direction] });
    this.follow(this.scene.follows);
  }

  /** The index of a figure, or null. */
  follow(figure) {
    Object.assign(this, { follows: figure, shift: [0, 0], anchor: this.scene.pivot });
  }

  /** How a moment is seen on a canvas of this size. Space turns about the anchor. */
  lens(moment, width, height) {
    const { scene, frames } = this;
    const followed = frames.figures[this.follows];
    this.anchor = (followed && frames.place(followed, moment)) ?? this.anchor;
    const set = frames.view?.map((column) => frames.value(column, moment));
    const isUsable = set?.every(Number.isFinite) && (set[0] !== set[2] || set[1] !== set[3]);
    const [left, bottom, right, top] = isUsable ? set : scene.home.flat();
    const middle = this.follows === scene.follows ? [(left + right) / 2, (bottom + top) / 2] : [0, 0];
    const [x, y] = middle.map((own, axis) => own + this.shift[axis]);
    const scale = this.zoom * Math.min(width / Math.abs(right - left), height / Math.abs(top - bottom));
    const [anchor, project] = [this.anchor, projection(this.direction)];
    const at = ([px, py, pz = 0]) => {
      const offset = [px - anchor[0], py - anchor[1], pz - anchor[2]];
      const [across, up] = frames.isSpatial ? project(offset) : offset;
      return [width / 2 + scale * (across - x), height / 2 - scale * (up - y)];
    };
    const pointOf = ([px, py]) => [anchor[0] + x + (px - width / 2) / scale, anchor[1] + y - (py - height / 2) / scale];
    this.last = { isSpatial: frames.isSpatial, at, pointOf, project, anchor, scale, width, height };
    return this.last;
  }

  pan(across, down) {
    this.shift = [this.shift[0] - across / this.last.scale, this.shift[1] + down / this.last.scale];
  }

  /** A drag turns space, unless it `slides`. */
  drag(across, down, slides) {
    if (slides || !this.frames.isSpatial) return this.pan(across, down);
    const [azimuth, elevation] = this.direction;
    this.direction = [azimuth - TURN * across, clamp(elevation + TURN * down, -Math.PI / 2, Math.PI / 2)];
  }

  /** What is under the pixel stays there. */
  magnify(wanted, [x, y] = [this.last.width / 2, this.last.height / 2]) {
    const factor = clamp(this.zoom * wanted, 1e-15, 1e15) / this.zoom;
    this.pan((x - this.last.width / 2) * (1 / factor - 1), (y - this.last.height / 2) * (1 / factor - 1));
    this.zoom *= factor;
    this.last.scale *= factor;
  }
}

/** `redraw` is called after each move. */
export function steer(canvas, camera, redraw) {
  const pointers = new Map();
  const on = (name, listener) => canvas.addEventListener(name, listener, { passive: false });
  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  on("lostpointercapture", (event) => pointers.delete(event.pointerId));
  on("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
    if (!from) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const apart = ([x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
    const [across, down] = [to[0] - from[0], to[1] - from[1]];
    if (other) {
      camera.magnify(apart(to) / apart(from), [(from[0] + other[0]) / 2, (from[1] + other[1]) / 2]);
      camera.pan(across / 2, down / 2);
    } else camera.drag(across, down, event.shiftKey || event.buttons === 4);
    pointers.set(event.pointerId, to);
    redraw();
  });
  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : KEY_PIXELS);
    camera.magnify(Math.exp(-0.003 * pixels), [event.offsetX, event.offsetY]);
    redraw();
  });
  on("keydown", (event) => {
    const arrow = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    camera.drag(KEY_PIXELS * arrow[0], KEY_PIXELS * arrow[1], event.shiftKey);
    redraw();
  });
}
