// Adding, moving and removing obstacles. Each comes to stand on the ground that is seen under it.

import { complain, latest, siteOf } from "./api.js";

/**
 * @import { Landing, Obstacle, Place, Point, Site } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @import { Session } from "./session.js"
 */

/** A new obstacle's radius, and the room that it leaves to a pin's tip, in pixels. */
const [RADIUS, PIN_ROOM] = [22, 70];
/** A new obstacle's height indoors: it stops an agent, and spares the storey above. */
const INDOOR_HEIGHT = 2;

export class Obstacles {
  /** @type {string | null} The name of the one that was last added or touched. */
  chosen = null;
  /** @type {Obstacle | null} One that is being dragged is ahead of the server. */
  #carried = null;
  #moving = Promise.resolve();

  /**
   * @param {Session} session
   * @param {Camera} camera
   */
  constructor(session, camera) {
    this.session = session;
    this.camera = camera;
  }

  get all() {
    const carried = this.#carried;
    return this.session.world.obstacles.map((it) => {
      if (it.name !== carried?.name) return it;
      return { ...it, center: /** @type {Point} */ ([carried.center[0], it.center[1], carried.center[2]]) };
    });
  }

  /**
   * Puts one on the route, near a spot of the screen and clear of the pins, or else beside the spot.
   * @param {Site} spot
   * @param {number} within How many pixels away the route may be.
   */
  async add(spot, within) {
    const { session, camera } = this;
    const pins = Object.values(session.ends).map((end) => camera.toScreen(siteOf(end)));
    const isClear = (/** @type {Site} */ [x, y]) => pins.every((pin) => Math.hypot(pin[0] - x, pin[1] - y) >= PIN_ROOM);
    const onRoute = this.#routeNear(spot, within).find((it) => isClear(camera.toScreen(siteOf(it))));
    const beside = [0, 1, -1, 2, -2].map((step) => /** @type {Site} */ ([spot[0] + step * PIN_ROOM, spot[1]])).find(isClear);
    const landing = await (onRoute ? session.place(siteOf(onRoute), { floor: onRoute[1] }) : session.place(camera.toWorld(beside ?? spot)));

    const names = new Set(session.world.obstacles.map((it) => it.name));
    let number = 1;
    while (names.has(`boulder ${number}`)) number++;
    const [name, radius] = [`boulder ${number}`, Number((RADIUS / camera.scale).toPrecision(2))];
    const height = landing.on === "terrain" ? Math.max(2 * radius, INDOOR_HEIGHT) : INDOOR_HEIGHT;
    this.chosen = name;
    await session.edit("set_obstacle", { name, center: centerOn(landing, height), radius, height });
  }

  /**
   * @param {Obstacle} obstacle
   * @param {Site} site
   */
  async move(obstacle, [x, z]) {
    /** @type {Obstacle} */
    const carried = (this.#carried = { ...obstacle, center: [x, obstacle.center[1], z] });
    this.session.onChange();
    await (this.#moving = this.#putDown(carried));
    if (this.#carried === carried) this.#carried = null;
    this.session.onChange();
  }

  /** @param {Obstacle} obstacle */
  async remove({ name }) {
    await this.#moving;
    await this.session.edit("remove_obstacle", { name });
  }

  /** An edit that fails is not made later, when the world may be another. */
  #putDown = latest((/** @type {Obstacle} */ obstacle) => this.#stand(obstacle).catch(complain));

  /** @param {Obstacle} obstacle */
  async #stand({ name, center, height, outline }) {
    const reach = Math.max(...outline.map((it) => Math.hypot(...it)));
    const landing = await this.session.place(siteOf(center), { reach });
    await this.session.edit("set_obstacle", { name, center: landing.on === "nothing" ? center : centerOn(landing, height) });
  }

  /**
   * Some points of the route within so many pixels of a spot, from the nearest.
   * @param {Site} spot
   * @param {number} within
   */
  #routeNear(spot, within) {
    const { points = [], legs = [] } = this.session.route ?? {};
    const [aim, { scale }] = [this.camera.toWorld(spot), this.camera];
    const gap = (/** @type {Point} */ [x, , z]) => Math.hypot(x - aim[0], z - aim[1]) * scale;
    const leaps = new Set(legs.filter((leg) => ["wrap", "teleporter"].includes(leg.kind)).map((leg) => leg.first));
    const near = points.slice(1).flatMap((to, at) => {
      const [from, dx, dz] = [points[at], to[0] - points[at][0], to[2] - points[at][2]];
      const length = Math.hypot(dx, dz);
      if (length === 0 || leaps.has(at)) return [];
      const nearest = ((aim[0] - from[0]) * dx + (aim[1] - from[2]) * dz) / length;
      return [0, 1, -1, 2, -2].map((step) => {
        const share = Math.min(Math.max((nearest + (step * PIN_ROOM) / scale) / length, 0), 1);
        return /** @type {Point} */ (from.map((it, axis) => it + (to[axis] - it) * share));
      });
    });
    return near.filter((it) => gap(it) < within).sort((a, b) => gap(a) - gap(b));
  }
}

/**
 * On the terrain an obstacle is sunk to its middle, so that it also covers the ground downhill.
 * @param {Landing} landing
 * @param {number} height
 * @returns {Place}
 */
function centerOn({ point: [x, y, z], on }, height) {
  return on === "terrain" ? [x, z] : [x, y + height / 2, z];
}
