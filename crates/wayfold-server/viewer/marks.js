// Walls, waypoints, links and names: painted once for a view, and slid along until the next comes.

import { ask, latest } from "./api.js";

/**
 * @import { Point, Site } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @typedef {{kind: "line" | "dot" | "polygon", color: string, size: number, shapes: number[][]}} Run
 * @typedef {{gate: string, at: Point}} Door
 * @typedef {object} Drawing
 * @property {Run[]} runs
 * @property {[Site, string][]} labels
 * @property {[string, string][]} legend Each a colour, and what it means.
 * @property {boolean} truncated
 * @property {[number, number] | null} range The costs that a field's colours span.
 * @property {number[]} floors
 * @property {Door[]} doors
 * @property {string[]} drawn The layers that have a shape in view.
 * @property {boolean} has_floors Whether any graph has.
 */

/** The pixels beyond each edge of the screen that are painted too. */
const MARGIN = 160;
/** How long the view must rest before it is asked for. */
const REST_MS = 70;
/** At more than this many times its own scale, or less than its inverse, a painting is left out. */
const MOST_STRETCH = 5;
/** Half the side of a door's icon, and half the height of a label, in pixels. */
const [DOOR, LINE] = [11, 7];
/** How far below its point the middle of a label may go, in the order of choice. */
const LIFTS = [-16, -22, -30, 22, 32, -40, 42];

export class Marks {
  #sheet = document.createElement("canvas");
  /** @type {{corner: Site, size: Site, scale: number} | null} */
  #painted = null;
  #wanted = "";
  #shown = "";
  /** @type {number | undefined} */
  #timer;

  /** @param {(drawing: Drawing) => void} onLoad */
  constructor(onLoad) {
    this.onLoad = onLoad;
  }

  get isComplete() {
    return this.#shown === this.#wanted;
  }

  /**
   * @param {CanvasRenderingContext2D} context In CSS pixels.
   * @param {Camera} camera
   * @param {object} look What the server is to draw.
   */
  draw(context, camera, look) {
    const size = [camera.width + 2 * MARGIN, camera.height + 2 * MARGIN];
    const wanted = JSON.stringify({ ...look, corner: camera.toWorld([-MARGIN, -MARGIN]), size, scale: camera.scale });
    if (wanted !== this.#wanted) {
      this.#wanted = wanted;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.#load, REST_MS);
    }
    if (!this.#painted) return;
    const stretch = camera.scale / this.#painted.scale;
    if (Math.max(stretch, 1 / stretch) > MOST_STRETCH) return;
    const [[left, top], [width, height]] = [camera.toScreen(this.#painted.corner), this.#painted.size];
    context.drawImage(this.#sheet, left, top, width * stretch, height * stretch);
  }

  #load = latest(async () => {
    const [key, sight] = [this.#wanted, JSON.parse(this.#wanted)];
    /** @type {Drawing} */
    const drawing = await ask("view/marks", sight);
    const [sheet, density] = [this.#sheet, Math.min(devicePixelRatio, 2)];
    [sheet.width, sheet.height] = [sight.size[0] * density, sight.size[1] * density];
    const context = sheet.getContext("2d");
    if (!context) return;
    context.scale(density, density);
    context.lineCap = context.lineJoin = "round";
    drawing.runs.forEach((run) => paint(context, run));
    const doors = drawing.doors.map(({ at }) => [0, 1].map((axis) => (at[2 * axis] - sight.corner[axis]) * sight.scale));
    write(context, drawing.labels, doors);
    [this.#painted, this.#shown] = [sight, key];
    this.onLoad(drawing);
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Run} run
 */
function paint(context, { kind, color, size, shapes }) {
  context.fillStyle = context.strokeStyle = color;
  // A polygon is outlined too, or smoothed edges would leave seams between faces.
  context.lineWidth = kind === "line" ? size : 0.8;
  for (const shape of shapes) {
    context.beginPath();
    if (kind === "dot") context.arc(shape[0], shape[1], size, 0, 2 * Math.PI);
    else for (let at = 0; at < shape.length; at += 2) context.lineTo(shape[at], shape[at + 1]);
    if (kind === "polygon") context.closePath();
    if (kind !== "line") context.fill();
    if (kind !== "dot") context.stroke();
  }
}

/**
 * A label steps aside from doors and from later labels, and is left out if it finds no room.
 * @param {CanvasRenderingContext2D} context
 * @param {[Site, string][]} labels
 * @param {number[][]} doors The pixel of each.
 */
function write(context, labels, doors) {
  context.font = "600 11px Inter, system-ui, sans-serif";
  [context.textAlign, context.textBaseline, context.lineWidth] = ["center", "middle", 3.5];
  [context.fillStyle, context.strokeStyle] = ["#1d2430", "#ffffffd9"];
  const taken = doors.map(([x, y]) => [x, y, DOOR, DOOR]);
  for (const [[x, y], text] of [...labels].reverse()) {
    const half = context.measureText(text).width / 2 + 4;
    const isFree = (/** @type {number} */ row) =>
      taken.every((box) => Math.abs(box[0] - x) >= box[2] + half || Math.abs(box[1] - row) >= box[3] + LINE);
    const row = LIFTS.map((lift) => y + lift).find(isFree);
    if (row === undefined) continue;
    taken.push([x, row, half, LINE]);
    context.strokeText(text, x, row);
    context.fillText(text, x, row);
  }
}
