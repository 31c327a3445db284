// The pins, the doors and the chosen obstacle's tag. A keyboard and a screen reader can reach them.

import { complain, siteOf } from "./api.js";
import { byId, make, metres } from "./dom.js";
import { footOf, isOnFloor } from "./overlay.js";

/**
 * @import { Point, Site } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @import { Obstacles } from "./obstacles.js"
 * @import { Session } from "./session.js"
 */

/** Doors that are nearer each other than this many pixels are too far away to be told apart. */
const CROWDED = 15;
const LEAST_SCALE = 1.5;
/** A pin that was moved by fewer metres does not say so. */
const LEAST_MOVE = 0.05;

export class Pieces {
  /** @type {Map<string, HTMLButtonElement>} */
  #doors = new Map();
  /** @type {{end: "start" | "goal", site: Site} | null} A pin in the hand is ahead of the server. */
  held = null;

  /**
   * @param {Session} session
   * @param {Camera} camera
   * @param {Obstacles} obstacles
   */
  constructor(session, camera, obstacles) {
    this.obstacles = obstacles;
    this.session = session;
    this.camera = camera;
  }

  update() {
    this.#showPin("start");
    this.#showPin("goal");
    this.#showTag();
    const gone = new Map(this.#doors);
    for (const { gate, at } of this.#doorsToShow()) {
      const key = `${at} ${gate.name}`;
      const button = this.#doors.get(key) ?? this.#addDoor(key, gate.name);
      const state = gate.open ? "open" : gate.key ? `shut, but for the key ${gate.key}` : "shut";
      button.title = `${gate.name} is ${state}`;
      button.ariaPressed = String(!gate.open);
      this.#put(button, siteOf(at));
      gone.delete(key);
    }
    for (const [key, button] of gone) {
      button.remove();
      this.#doors.delete(key);
    }
  }

  /** @param {"start" | "goal"} end */
  #showPin(end) {
    const { ends, slipped, route, floor, world } = this.session;
    const [point, moved] = [ends[end], slipped[end] + (route?.[`${end}_moved`] ?? 0)];
    const notes = [this.#storey(point), moved >= LEAST_MOVE && `moved ${metres(moved)}`];
    byId(`${end}-note`).textContent = notes.filter(Boolean).join(" · ");
    const isOutdoors = world.terrain && this.session.storeyOf(point[1]) === null;
    byId(end).classList.toggle("elsewhere", !isOutdoors && !isOnFloor(point, floor));
    this.#put(byId(end), this.held?.end === end ? this.held.site : siteOf(point));
  }

  #showTag() {
    const [{ obstacles }, tag] = [this, byId("tag")];
    const obstacle = obstacles.all.find((it) => it.name !== null && it.name === obstacles.chosen);
    tag.hidden = !obstacle;
    if (!obstacle) return;
    byId("tag-note").textContent = [obstacle.name, this.#storey(footOf(obstacle))].filter(Boolean).join(" · ");
    byId("remove").onclick = () => obstacles.remove(obstacle).catch(complain);
    this.#put(tag, [obstacle.center[0], obstacle.center[2] + Math.max(...obstacle.outline.map((it) => it[1]))]);
  }

  /**
   * Which storey a point is on, where there are several. Between them, its height says more.
   * @param {Point} point
   */
  #storey(point) {
    const storey = this.session.storeyOf(point[1]);
    if (storey !== null) return `floor ${storey}`;
    return this.session.drawing.floors.length > 1 && `height ${metres(point[1])}`;
  }

  /** A shut one comes first, and shows from any distance. Open ones do if they are few. */
  #doorsToShow() {
    const { doors } = this.session.drawing;
    const isNear = this.camera.scale >= LEAST_SCALE || doors.length <= 8;
    const all = doors.flatMap(({ gate: name, at }) => {
      const gate = this.session.gate(name);
      return gate && (isNear || !gate.open) ? [{ gate, at }] : [];
    });
    all.sort((a, b) => Number(a.gate.open) - Number(b.gate.open));
    /** @type {typeof all} */
    const shown = [];
    for (const door of all) {
      const gap = (/** @type {typeof door} */ { at }) => Math.hypot(at[0] - door.at[0], at[2] - door.at[2]);
      if (shown.every((other) => gap(other) * this.camera.scale >= CROWDED)) shown.push(door);
    }
    return shown;
  }

  /**
   * @param {string} key
   * @param {string} gate
   */
  #addDoor(key, gate) {
    const onclick = () => this.session.toggleGate(gate).catch(complain);
    const button = make("button", { className: "door", ariaLabel: `Shut ${gate}`, onclick });
    byId("doors").append(button);
    this.#doors.set(key, button);
    return button;
  }

  /**
   * @param {HTMLElement} element
   * @param {Site} site
   */
  #put(element, site) {
    const [left, top] = this.camera.toScreen(site);
    element.hidden = false;
    element.style.translate = `${left}px ${top}px`;
  }
}
