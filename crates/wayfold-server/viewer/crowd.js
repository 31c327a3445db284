// The server's agents: this page's crowd, which it sends from A to B and steps, and other callers'.

import { Unanswered, ask, complain, pause, send } from "./api.js";

/**
 * @import { Point } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @import { Session } from "./session.js"
 * @typedef {{name: string, position: Point, radius: number, state: string, cause?: string}} Report
 * @typedef {Report & {isOwn: boolean}} Walker
 */

const SIZE = 40;
const STEP_MS = 80;
/** How often other callers' agents are asked for, and how soon a step that failed is tried again. */
const WATCH_MS = 250;
/** Time runs faster from afar, so that a walker covers about this many pixels in a second. */
const PIXELS_A_SECOND = 55;
const MOST_PACE = 80;

export class Crowd {
  isOut = false;
  /** @type {Walker[]} */
  walkers = [];
  /** Its own, so that two viewers do not replace each other's walkers. */
  #prefix = `walker ${Math.random().toString(36).slice(2, 8)} `;
  /** @type {string[]} Those of this page that the server may have. */
  #names = [];
  /** What the crowd was spawned for, and where it was sent. */
  #given = { spawn: "", order: "" };
  /** @type {Map<string, Point>} Where each was a report ago. */
  #before = new Map();
  #reportedAt = 0;

  /**
   * @param {Session} session
   * @param {Camera} camera
   */
  constructor(session, camera) {
    this.session = session;
    this.camera = camera;
    addEventListener("pagehide", () => this.#despawn());
  }

  toggle() {
    this.isOut = !this.isOut;
    this.#given.spawn = "";
    this.session.onChange();
  }

  /**
   * Where the walkers are at a frame's time, between their last two reports.
   * @param {number} now
   * @returns {Walker[]}
   */
  at(now) {
    if (!this.isOut) return this.walkers;
    const share = Math.min(Math.max((now - this.#reportedAt) / STEP_MS, 0), 1);
    return this.walkers.map((walker) => {
      const from = this.#before.get(walker.name) ?? walker.position;
      const position = /** @type {Point} */ (from.map((it, axis) => it + (walker.position[axis] - it) * share));
      return { ...walker, position };
    });
  }

  /** Leads the crowd while it is out, and otherwise watches. It never returns. */
  async run() {
    for (;;) {
      try {
        await Promise.all(this.isOut ? [this.#lead(), pause(STEP_MS)] : [this.#watch(), pause(WATCH_MS)]);
      } catch (error) {
        if (!(error instanceof Unanswered)) this.isOut = false;
        complain(error);
        this.#take([]);
        this.session.onChange();
        await pause(WATCH_MS);
      }
    }
  }

  async #lead() {
    const { target, agent, world } = this.session;
    const [spawn, order] = [[agent, world.run], target].map((it) => JSON.stringify(it));
    if (spawn !== this.#given.spawn) {
      await this.#spawn();
      this.#given = { spawn, order: "" };
    }
    if (order !== this.#given.order) await ask("v1/order", { names: this.#names, to: target });
    this.#given.order = order;

    const pace = Math.min(Math.max(PIXELS_A_SECOND / (1.4 * this.camera.scale), 1), MOST_PACE);
    const seconds = (pace * STEP_MS) / 1000;
    const count = Math.ceil(seconds);
    /** @type {{agents: Report[]}} */
    const { agents } = await ask("v1/step", { dt: seconds / count, count });
    this.#take(agents);
  }

  async #watch() {
    await this.#despawn();
    /** @type {{agents: Report[]}} */
    const { agents } = this.session.agentCount > 0 && !document.hidden ? await ask("v1/agents", {}) : { agents: [] };
    this.#take(agents);
  }

  async #spawn() {
    await this.#despawn();
    const { ends, agent } = this.session;
    /** @type {Point[]} */
    const places = await ask("view/muster", { around: ends.start, count: SIZE, agent });
    if (places.length === 0) throw new Error("There is no ground for a crowd at A.");
    this.#names = places.map((_, index) => this.#prefix + index);
    const spawns = places.map((at, index) => {
      return { op: "spawn", name: this.#names[index], at, speed: 1.15 + (0.5 * index) / SIZE, ...agent };
    });
    /** @type {{error?: string}[]} */
    const replies = await ask("v1/batch", spawns);
    const refused = replies.find((reply) => reply.error);
    if (refused) throw new Error(refused.error);
  }

  async #despawn() {
    if (this.#names.length === 0) return;
    await send("v1/batch", this.#names.map((name) => ({ op: "despawn", name })), { keepalive: true });
    this.#names = [];
  }

  /** @param {Report[]} reports */
  #take(reports) {
    const isNews = reports.length + this.walkers.length > 0;
    this.#before = new Map(this.walkers.map((it) => [it.name, it.position]));
    this.walkers = reports.map((it) => ({ ...it, isOwn: it.name.startsWith(this.#prefix) }));
    this.#reportedAt = performance.now();
    if (isNews) this.session.onChange();
  }
}
