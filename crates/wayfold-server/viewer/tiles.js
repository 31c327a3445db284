// The ground, as square tiles at scales that are powers of two. A frame only ever copies the tiles
// in hand, coarser or stale ones if need be, so it takes the same time on a world of any size.

import { complain, pause, send } from "./api.js";

/**
 * @import { Site } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @typedef {{image: ImageBitmap | null, look: string, corner: Site, span: number}} Tile
 */

const SIDE = 256;
/** About 100 MB of pixels. */
const MOST_KEPT = 400;
/** A browser opens six connections, and the rest are left for routes. */
const MOST_LOADING = 3;
/** How many levels up a stand-in is looked for. */
const COARSER = 12;
const RETRY_MS = 2000;

export class Tiles {
  /** @type {Map<string, Tile>} The least recently drawn comes first. */
  #kept = new Map();
  /** @type {Set<Tile>} */
  #loading = new Set();
  /** Whether every tile of the last frame was up to date. */
  isComplete = false;

  /** @param {() => void} onLoad */
  constructor(onLoad) {
    this.onLoad = onLoad;
  }

  /** Drops every tile, as they are of another world. */
  clear() {
    this.#forget(0);
  }

  /**
   * Has the tiles that touch a rectangle fetched again.
   * @param {Site} min
   * @param {Site} max
   */
  spoil(min, max) {
    for (const tile of this.#kept.values()) {
      if ([0, 1].every((axis) => tile.corner[axis] <= max[axis] && min[axis] <= tile.corner[axis] + tile.span)) {
        tile.look = "";
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context In device pixels.
   * @param {Camera} camera
   * @param {[Site, Site]} bounds
   * @param {object} look What the server is to draw.
   */
  draw(context, camera, bounds, look) {
    const [origin, density, wanted] = [bounds[0], context.canvas.width / camera.width, JSON.stringify(look)];
    const level = Math.round(-Math.log2(camera.scale * Math.min(density, 1.5)));
    const span = SIDE * 2 ** level;
    const [near, far] = [camera.toWorld([0, 0]), camera.toWorld([camera.width, camera.height])];
    const [columns, rows] = [0, 1].map((axis) => {
      const first = Math.floor(Math.max(near[axis] - origin[axis], 0) / span);
      const end = Math.ceil((Math.min(far[axis], bounds[1][axis]) - origin[axis]) / span);
      return Array.from({ length: Math.max(end - first, 0) }, (_, at) => first + at);
    });

    // The tile over the whole world is the stand-in of last resort.
    const top = Math.ceil(Math.log2(Math.max(bounds[1][0] - origin[0], bounds[1][1] - origin[1]) / SIDE));
    const needed = [];
    for (const row of rows) {
      for (const column of columns) {
        const tile = this.#tile(origin, level, column, row);
        needed.push(tile);
        // Whole pixels, or hairlines would show between tiles.
        const [[left, up], [right, down]] = [0, span].map((offset) =>
          camera.toScreen([tile.corner[0] + offset, tile.corner[1] + offset]).map((it) => Math.round(it * density)),
        );
        this.#paint(context, level, column, row, [left, up, right - left, down - up]);
      }
    }
    const remoteness = (/** @type {Tile} */ { corner }) =>
      Math.hypot(corner[0] + span / 2 - camera.x, corner[1] + span / 2 - camera.z);
    needed.sort((a, b) => remoteness(a) - remoteness(b));
    const whole = this.#tile(origin, top, 0, 0);
    const due = [...(whole.image ? [] : [whole]), ...needed].filter((tile) => tile.look !== wanted);
    for (const tile of due) {
      if (this.#loading.size < MOST_LOADING && !this.#loading.has(tile)) this.#load(tile, look, wanted);
    }
    this.isComplete = due.length === 0 && this.#loading.size === 0;
    this.#forget(Math.max(MOST_KEPT, 2 * needed.length));
  }

  /**
   * Paints a tile, or its part of the finest coarser one that has come, or else its quarters.
   * @param {CanvasRenderingContext2D} context
   * @param {number} level
   * @param {number} column
   * @param {number} row
   * @param {number[]} box
   */
  #paint(context, level, column, row, [left, top, width, height]) {
    for (let up = 0; up <= COARSER; up++) {
      const image = this.#kept.get(`${level + up}/${column >> up}/${row >> up}`)?.image;
      if (!image) continue;
      const [part, mask] = [SIDE / 2 ** up, 2 ** up - 1];
      context.drawImage(image, (column & mask) * part, (row & mask) * part, part, part, left, top, width, height);
      if (up === 0) return;
      break;
    }
    for (const [x, z] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
      const image = this.#kept.get(`${level - 1}/${2 * column + x}/${2 * row + z}`)?.image;
      if (image) context.drawImage(image, left + (x * width) / 2, top + (z * height) / 2, width / 2, height / 2);
    }
  }

  /**
   * @param {Site} origin
   * @param {number} level
   * @param {number} column
   * @param {number} row
   */
  #tile(origin, level, column, row) {
    const [key, span] = [`${level}/${column}/${row}`, SIDE * 2 ** level];
    /** @type {Tile} */
    const tile = this.#kept.get(key) ?? {
      image: null,
      look: "",
      corner: [origin[0] + column * span, origin[1] + row * span],
      span,
    };
    this.#kept.delete(key);
    this.#kept.set(key, tile);
    return tile;
  }

  /**
   * @param {Tile} tile
   * @param {object} look
   * @param {string} key
   */
  async #load(tile, look, key) {
    this.#loading.add(tile);
    // Set first, so that an edit that comes meanwhile spoils it again.
    tile.look = key;
    try {
      const sight = { ...look, corner: tile.corner, size: [SIDE, SIDE], scale: SIDE / tile.span };
      const image = await createImageBitmap(await (await send("view/tile", sight)).blob());
      tile.image?.close();
      tile.image = image;
    } catch (error) {
      complain(error);
      await pause(RETRY_MS);
      tile.look = "";
    }
    this.#loading.delete(tile);
    this.onLoad();
  }

  /** @param {number} most */
  #forget(most) {
    for (const [key, tile] of this.#kept) {
      if (this.#kept.size <= most) return;
      tile.image?.close();
      this.#kept.delete(key);
    }
  }
}
