// What the user has chosen and what the server has said, and the calls that keep the two in step.

import { PASSING, Unanswered, ask, latest, siteOf } from "./api.js";

/**
 * @import { Landing, Obstacle, Point, Route, Site, World } from "./api.js"
 * @import { Drawing } from "./marks.js"
 */

/** The layers that the server draws, of which the first three colour the ground. */
const GROUND = ["terrain", "blocked", "regions"];
const DRAWN = [...GROUND, "portals", "walls", "waypoints", "links", "labels"];
const HEAT = ["clearance", "field"];
/** Those that the user can switch, with what each shows. */
const SWITCHED = {
  floors: "Where this agent can stand indoors, with a colour for each island",
  regions: "A colour for each region of the hierarchy",
  portals: "Where regions are entered",
  waypoints: "The nodes and edges of buildings and roads",
  links: "Doors, ladders, elevators and the like",
  blocked: "The cells that this agent cannot stand on",
  labels: "The names of graphs and links",
  clearance: "How far each cell is from the nearest blocked one",
  field: "The cost to the goal from everywhere",
  touched: "The nodes and portals that the search expanded",
};
export const LAYERS = new Map(Object.entries(SWITCHED));
export const SEARCHES = new Map(Object.entries({ regions: "Hierarchy", astar: "A*", dijkstra: "Dijkstra" }));
/** A server that takes longer over its pulse is taken to hang. */
const PULSE_MS = 4000;
/** A height under every floor. */
const LOWEST = -1e6;

export class Session {
  layers = new Set(["blocked", "waypoints", "links", "labels"]);
  /** @type {Set<string>} */
  keys = new Set();
  profile = "default";
  /** @type {number | null} In place of the profile's. */
  radius = null;
  search = "regions";
  /** @type {number | null} The height of the floor that is wanted, or null for all of them. */
  wantedFloor = null;
  /** @type {Route | null} */
  route = null;
  /** @type {number[]} The x and z of each node that the search expanded. */
  touched = [];
  /** @type {Drawing} */
  drawing = { runs: [], labels: [], legend: [], truncated: false, range: null, floors: [], doors: [], drawn: [], has_floors: false };
  /** @type {Map<string, boolean>} On a read-only server, the gates that each request sets. */
  ownGates = new Map();
  /** @type {{point: Point, message: string} | null} What stops a walk on from the end of a partial route. */
  stop = null;
  /** @type {Point | null} A place that the user was taken to. */
  visited = null;
  /** How far each pin came down from where it was dropped. */
  slipped = { start: 0, goal: 0 };
  /** How many agents the server has, whoever spawned them. */
  agentCount = 0;
  /** Why the server cannot be heard, if it cannot. */
  silence = "";
  /** Why the server's files do not make a world, if they do not. */
  breakage = "";
  /** The question that the route answers. */
  #answered = "";
  /** @type {Set<number>} Replicas take turns to answer, so only a run that is new spoils what is drawn. */
  #runs = new Set();
  /** @type {(min: Site, max: Site) => void} Told where an edit has changed the ground. */
  onSpoil = () => {};

  /**
   * @param {World} world
   * @param {[Point, Point]} trip
   * @param {() => void} onChange
   */
  constructor(world, [start, goal], onChange) {
    this.world = world;
    this.ends = { start, goal };
    /** The goal as it was when last put down: a field is too much work to follow a drag. */
    this.target = goal;
    this.onChange = onChange;
    this.wantedFloor = world.terrain ? LOWEST : start[1];
    this.#runs.add(world.run);
  }

  /** The keys of a request that say who is going. */
  get agent() {
    const gates = Object.fromEntries(this.ownGates);
    return { profile: this.profile, radius: this.radius, keys: [...this.keys], gates };
  }

  get #request() {
    return { from: this.ends.start, to: this.ends.goal, search: this.search, partial: true, ...this.agent };
  }

  get #question() {
    return JSON.stringify([this.#request, this.epoch, this.world.version]);
  }

  /** How many worlds the page has seen. */
  get epoch() {
    return this.#runs.size;
  }

  /** Whether the route answers what is asked now, of the world as it is now. */
  get isCurrent() {
    return !this.silence && this.#answered === this.#question;
  }

  /** The height of the floor that is shown, or null for all. */
  get floor() {
    const [{ floors }, wanted] = [this.drawing, this.wantedFloor];
    if (wanted === null || floors.length < 2) return null;
    return floors.reduce((best, it) => (Math.abs(it - wanted) < Math.abs(best - wanted) ? it : best));
  }

  /**
   * The number of the floor in view that a height is on, if there are several.
   * @param {number} height
   */
  storeyOf(height) {
    const { floors } = this.drawing;
    const at = floors.findLastIndex((floor) => height > floor - 1);
    return floors.length > 1 && at >= 0 && height < floors[at] + 2.2 ? at : null;
  }

  /** What the tiles show. It holds nothing that does not change them, or they would be fetched again. */
  get groundLook() {
    const layers = GROUND.filter((name) => this.#shows(name));
    if (this.layers.has("field")) return { ...this.marksLook, layers, floor: null, home: null };
    return { layers, agent: { profile: this.profile, radius: this.radius }, heat: this.#heat };
  }

  get marksLook() {
    const layers = DRAWN.filter((name) => this.#shows(name));
    const home = this.layers.has("floors") ? this.ends.start : null;
    return { layers, home, agent: this.agent, heat: this.#heat, floor: this.floor, version: this.world.version, epoch: this.epoch };
  }

  /** @param {string} layer */
  #shows(layer) {
    return this.layers.has(layer) || !LAYERS.has(layer);
  }

  get #heat() {
    const kind = HEAT.find((name) => this.layers.has(name));
    return kind === "field" ? { kind, to: this.target, range: this.drawing.range ?? [0, 0] } : kind && { kind };
  }

  /** @param {string} name */
  gate(name) {
    const gate = this.world.gates.find((it) => it.name === name);
    return gate && { ...gate, open: this.ownGates.get(name) ?? gate.open };
  }

  /**
   * Changes a choice, and asks for the route again.
   * @param {() => void} change
   */
  choose(change) {
    change();
    this.onChange();
    this.findRoute();
  }

  /** @param {string} name */
  toggleLayer(name) {
    this.choose(() => {
      if (this.layers.delete(name)) return;
      if (HEAT.includes(name)) HEAT.forEach((other) => this.layers.delete(other));
      this.layers.add(name);
    });
  }

  findRoute = latest(async () => {
    const [request, question] = [this.#request, this.#question];
    /** @type {[Route]} */
    const [route] = await ask("v1/batch?timing", [{ op: "path", ...request }]);
    if (PASSING.includes(route.code ?? 0)) throw new Unanswered(route.error);
    [this.route, this.#answered, this.stop] = [route, question, null];
    this.onChange();
    const last = route.reason?.kind === "no_connection" && !route.reason.obstacles && route.points?.at(-1);
    if (last) {
      /** @type {[{cause?: Session["stop"]}]} */
      const [{ cause = null }] = await ask("v1/batch", [{ op: "explain", at: last, to: request.to, ...this.agent }]);
      this.stop = cause;
    }
    this.touched = this.layers.has("touched") && !route.error ? await ask("view/touched", request) : [];
    this.onChange();
  });

  /**
   * Where a click lands: on what is seen there, with the floor that is shown or another.
   * @param {Site} at
   * @param {{floor?: number, reach?: number}} [options]
   * @returns {Promise<Landing>}
   */
  place(at, options) {
    return ask("view/place", { at, floor: this.floor, ...options });
  }

  /**
   * @param {"start" | "goal"} end
   * @param {Point} point
   */
  putEnd(end, point, slipped = 0) {
    [this.ends[end], this.slipped[end]] = [point, slipped];
  }

  /** Each pin has its own, so that a move of one does not replace the other's. */
  moveEnd = { start: this.#mover("start"), goal: this.#mover("goal") };

  /** @param {"start" | "goal"} end */
  #mover(end) {
    return latest(async (/** @type {Site} */ site, /** @type {boolean} */ isDown) => {
      const { point, moved } = await this.place(site);
      this.putEnd(end, point, moved);
      if (isDown) this.target = this.ends.goal;
      await this.findRoute();
    });
  }

  /** @param {string} name */
  async toggleGate(name) {
    const open = !this.gate(name)?.open;
    if (this.world.read_only) return this.choose(() => this.ownGates.set(name, open));
    await this.edit("set_gate", { gate: name, open });
  }

  /** Catches up with edits that others have made, and with a server that has another world. */
  async poll() {
    const before = [this.silence, this.breakage].join();
    try {
      /** @type {{run: number, version: number, agents: number, error: string | null}} */
      const { run, version, agents, error } = await ask("view/pulse", undefined, { patience: PULSE_MS });
      [this.agentCount, this.breakage] = [agents, error ?? ""];
      if (run !== this.world.run || version !== this.world.version) {
        if (!this.#runs.has(run) || version !== this.world.version) this.#answered = "";
        this.onChange();
        this.#reload();
      }
      this.silence = "";
    } catch (error) {
      this.silence = error instanceof Error ? error.message : String(error);
    }
    if (before !== [this.silence, this.breakage].join()) this.onChange();
  }

  /**
   * @param {string} op
   * @param {object} keys
   */
  async edit(op, keys) {
    await ask(`v1/${op}`, keys);
    this.#answered = "";
    await this.#reload();
  }

  #reload = latest(async () => {
    /** @type {World} */
    const world = await ask("view/world", {});
    if (this.#runs.has(world.run)) this.#spoilUnderEdits(world);
    this.#runs.add(world.run);
    this.world = world;
    if (world.profiles.every((it) => it.name !== this.profile)) this.profile = "default";
    for (const gate of this.ownGates.keys()) if (!this.gate(gate)) this.ownGates.delete(gate);
    this.onChange();
    await this.findRoute();
  });

  /** @param {World} world The next version. */
  #spoilUnderEdits(world) {
    const [before, after] = [this.world, world].map((it) => new Set(it.obstacles.map((one) => JSON.stringify(one))));
    for (const text of [...before, ...after].filter((it) => before.has(it) !== after.has(it))) {
      /** @type {Obstacle} */
      const { center, outline } = JSON.parse(text);
      // Clearance is felt this far from it.
      const beyond = world.terrain ? world.terrain.max_clearance + 2 * world.terrain.cell : 0;
      const [[x, z], reach] = [siteOf(center), beyond + Math.max(...outline.map((it) => Math.hypot(...it)))];
      this.onSpoil([x - reach, z - reach], [x + reach, z + reach]);
    }
  }
}
