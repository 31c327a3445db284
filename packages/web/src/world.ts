// A world: making it, asking it and changing it.

import * as wasm from "../wasm/wayfold.js";
import type { Alternatives, Answer, Explanation, Hindrance, LinkInfo, Nearest, Plan, Status } from "./answer.js";
import { budget, bytes, coordinates, flag, float, onlyKeys, place, refuse, text, whole } from "./check.js";
import { Crowd } from "./crowd.js";
import type { Drawing, Navmesh, View } from "./drawing.js";
import { Building, Edit, type EditReport } from "./edit.js";
import { encode, encodeOptional, encodeWithArrays } from "./encode.js";
import { Field, type FieldOptions, Reach } from "./field.js";
import type { Loss } from "./follower.js";
import { Handle } from "./handle.js";
import { assertLoaded } from "./init.js";
import { Query } from "./query.js";
import type { Agent, RouteOptions } from "./request.js";
import type { Gate, Level, Scene } from "./scene.js";
import type { Bounds, Box, ObstacleId, OccluderId, Place, Vec3 } from "./space.js";
import { type PointOfInterest, type ReadAt, reader, type Sector, sectorBudget, type StreamReport } from "./stream.js";
import { Table, type TableOptions } from "./table.js";

export interface RestoredGame {
  world: World;
  /** If one was saved. */
  crowd?: Crowd;
  /** False if the game was saved on another bake. Ids must then be looked up again. */
  isExact: boolean;
  /** The changes that could not be applied, and why. */
  skipped: string[];
  losses: Loss[];
}

/** Terrain, floors, roads and links, baked for agents of any size. */
export class World extends Handle {
  private get raw(): wasm.World {
    return Handle.unwrap("world", this, wasm.World);
  }

  static bake(scene: Scene): World {
    assertLoaded();
    return new World(wasm.World.bake(...encodeWithArrays("scene", scene)));
  }

  /** Opens what `wayfold bake` or {@link save} wrote. */
  static load(file: Uint8Array | ArrayBuffer): World {
    assertLoaded();
    return new World(wasm.World.load(bytes(file)));
  }

  /**
   * Opens a file that has sectors, and loads none of them. They are to take at most `budget` bytes. Bytes that are
   * given here are not copied, so leave them as they are.
   */
  static stream(file: Uint8Array | ArrayBuffer | ReadAt, budget: number): World {
    assertLoaded();
    return new World(wasm.World.stream(reader(file), sectorBudget(budget)));
  }

  /** The whole world as it is now, as a `.wayfold` file, with any tables and crowd of the file that it came from. */
  save(): Uint8Array<ArrayBuffer> {
    return this.raw.save() as Uint8Array<ArrayBuffer>;
  }

  /** As {@link save}, for a file that can also be streamed. `side` is a multiple of 32 cells, by default 256. */
  saveWithSectors(side?: number): Uint8Array<ArrayBuffer> {
    return this.raw.save_with_sectors(side === undefined ? undefined : whole("side", side)) as Uint8Array<ArrayBuffer>;
  }

  /** What has changed since this world was baked or loaded, and perhaps a crowd. */
  saveGame(crowd?: Crowd): Uint8Array<ArrayBuffer> {
    const { raw } = this;
    const saved = crowd === undefined ? raw.save_game() : raw.save_game_with(Handle.unwrap("crowd", crowd, wasm.Crowd));
    return saved as Uint8Array<ArrayBuffer>;
  }

  /** A new world: this one as it was baked or loaded, with a save game's changes. */
  restoreGame(saved: Uint8Array | ArrayBuffer): RestoredGame {
    type Raw = Omit<RestoredGame, "world" | "crowd"> & { world: wasm.World; crowd?: wasm.Crowd };
    const { world, crowd, ...rest }: Raw = this.raw.restore_game(bytes(saved));
    return { ...rest, world: new World(world), crowd: crowd && Handle.wrap(Crowd, crowd) };
  }

  /** A copy that changes apart from this one. It takes constant time, and the two share their memory. */
  clone(): World {
    return new World(this.raw.fork());
  }

  /** It grows with each change. */
  get version(): number {
    return this.raw.version();
  }

  bounds(): Bounds {
    return this.raw.bounds();
  }

  gates(): (Gate & { name: string })[] {
    return this.raw.gates();
  }

  links(): LinkInfo[] {
    return this.raw.links();
  }

  obstacles(): { id: ObstacleId; name?: string; center: Vec3 }[] {
    return this.raw.obstacles();
  }

  occluders(): { id: OccluderId; box: Box }[] {
    return this.raw.occluders();
  }

  /** The cheapest route. Having none is an answer, and only a request that makes no sense or lacks sectors throws. */
  route(from: Place, to: Place, options?: RouteOptions): Answer {
    const a = coordinates("from", from);
    const b = coordinates("to", to);
    return this.raw.route(a.x, a.y, a.z, b.x, b.y, b.z, encodeOptional("options", options));
  }

  /** Begins a search that runs a slice at a time, and whose route can be checked after edits. */
  query(from: Place, to: Place, options?: RouteOptions): Query {
    const request = [place("from", from), place("to", to), encodeOptional("options", options)] as const;
    return Handle.wrap(Query, wasm.Query.begin(this.raw, ...request));
  }

  /** A route's cost and portals, without its steps. */
  plan(from: Place, to: Place, options?: RouteOptions): Answer<Plan> {
    return this.raw.plan(place("from", from), place("to", to), encodeOptional("options", options));
  }

  /** Whether there is a route, without a search. */
  reachable(from: Place, to: Place, options?: RouteOptions): Status {
    return this.raw.reachable(place("from", from), place("to", to), encodeOptional("options", options));
  }

  /** The routes that are the best under some state of the gates: at most `most` of them. */
  alternatives(from: Place, to: Place, most: number, options?: RouteOptions): Alternatives {
    const ends = [place("from", from), place("to", to)] as const;
    return this.raw.alternatives(...ends, whole("most", most), encodeOptional("options", options));
  }

  /** Where the agent can stand near a place, never through a wall. `within` is by default the snap distance. */
  nearest(at: Place, within?: number, agent?: Agent): Nearest | undefined {
    const distance = within === undefined ? undefined : float("within", within);
    return this.raw.nearest(place("at", at), distance, encodeOptional("agent", agent));
  }

  /** Where a straight walk has to stop, or nothing if it arrives. */
  raycast(from: Place, to: Place, agent?: Agent): Vec3 | undefined {
    return this.raw.raycast(place("from", from), place("to", to), encodeOptional("agent", agent));
  }

  /** A point that the agent can reach, the same for the same seed; or nothing if `from` is off the world. */
  randomPoint(from: Place, within: number, seed: number, agent?: Agent): Vec3 | undefined {
    const around = [place("from", from), float("within", within)] as const;
    return this.raw.random_point(whole("seed", seed), ...around, encodeOptional("agent", agent));
  }

  /** Why the agent cannot stand at a place, or nothing if it can. */
  explain(at: Place, agent?: Agent): Explanation | undefined {
    return this.raw.explain(place("at", at), encodeOptional("agent", agent));
  }

  /** Why the agent cannot walk straight between two places, or nothing if it can. */
  explainStep(from: Place, to: Place, agent?: Agent): Explanation | undefined {
    return this.raw.explain_step(place("from", from), place("to", to), encodeOptional("agent", agent));
  }

  /** The gap or the obstacles that make a goal unreachable. It takes a few searches. */
  hindrance(from: Place, to: Place, options?: RouteOptions): Hindrance {
    return this.raw.hindrance(place("from", from), place("to", to), encodeOptional("options", options));
  }

  /** The cost from each source to each target, with a row for each source. `Infinity` means no route. */
  costMatrix(sources: readonly Place[], targets: readonly Place[], agent?: Agent): Float64Array {
    return this.raw.cost_matrix(encode("sources", sources), encode("targets", targets), encodeOptional("agent", agent));
  }

  /** The cost and the way from everywhere to the cheapest of some targets. */
  field(targets: readonly Place[], options?: FieldOptions): Field {
    return Handle.wrap(
      Field,
      wasm.Field.search(this.raw, encode("places", targets), encodeOptional("options", options)),
    );
  }

  /** The cost to everywhere from the cheapest of some origins. */
  reach(origins: readonly Place[], options?: FieldOptions): Reach {
    return Handle.wrap(
      Reach,
      wasm.Reach.search(this.raw, encode("places", origins), encodeOptional("options", options)),
    );
  }

  /** Bakes the routes between every two of some places, under every state of the gates. */
  bakeTable(places: readonly Place[], options?: TableOptions): Table {
    return Handle.wrap(Table, wasm.Table.bake(this.raw, encode("places", places), encodeOptional("options", options)));
  }

  /** Opens what {@link Table.save} or `wayfold table` wrote for this world and this agent. */
  loadTable(file: Uint8Array | ArrayBuffer, agent?: Agent): Table {
    return Handle.wrap(Table, wasm.Table.load(bytes(file), this.raw, encodeOptional("agent", agent)));
  }

  /** A table that `wayfold bake --table` put in this world's file, for the world as it is now. */
  table(name: string, agent?: Agent): Table {
    return Handle.wrap(Table, wasm.Table.named(this.raw, text("name", name), encodeOptional("agent", agent)));
  }

  /** Bakes a level with this world's areas, for {@link Edit.place} or {@link Edit.addFloors}. */
  bakeBuilding(level: Level): Building {
    return Handle.wrap(Building, wasm.Building.bake(this.raw, ...encodeWithArrays("level", level)));
  }

  /** Opens or shuts a gate, in constant time. */
  setGateOpen(name: string, open: boolean): void {
    this.raw.set_gate_open(text("name", name), flag("open", open));
  }

  /**
   * Applies all the changes that a function makes, or none if it throws. What it returns is the
   * report's `result`. With `lazily`, most of the work is left for {@link buildTables}, or for the
   * first search that needs it.
   */
  edit<T>(change: (edit: Edit) => T, options: { lazily?: boolean } = {}): EditReport<T> {
    if (typeof change !== "function") refuse("change", change, "a function");
    onlyKeys("options", options, ["lazily"]);
    const lazily = options.lazily !== undefined && flag("options.lazily", options.lazily);
    const edit = Handle.wrap(Edit, wasm.Edit.begin(this.raw));
    try {
      const result = change(edit);
      if (result instanceof Promise) throw new TypeError("an edit's function must not be async");
      return { ...edit.commit(this.raw, lazily), result };
    } finally {
      edit.free();
    }
  }

  /** Does about this much of the work that lazy edits have left, and says whether none is left. */
  buildTables(work = Infinity): boolean {
    return this.raw.build_tables(budget(work));
  }

  /** Whether edits have cost the world its landmarks or levels. Routes are still the best, but slower. */
  get needsRefresh(): boolean {
    return this.raw.needs_refresh();
  }

  /** Does about this much work to make those again, and says whether none is left. Edits may come between calls. */
  refresh(work = Infinity): boolean {
    return this.raw.refresh(budget(work));
  }

  /** Names the places around which sectors are wanted, in place of any others. */
  setPointsOfInterest(points: readonly PointOfInterest[]): void {
    this.raw.set_points_of_interest(encode("points", points));
  }

  /** Sets how many bytes the sectors may take, from the next update on. */
  setSectorBudget(budget: number): void {
    this.raw.set_sector_budget(sectorBudget(budget));
  }

  /** Asks for sectors. Updates load them first, whatever the budget, and keep them for at least 64 updates. */
  requestSectors(sectors: readonly Sector[]): void {
    this.raw.request_sectors(encode("sectors", sectors));
  }

  /** Does about this much work on the sectors that are due, and drops those whose room is needed. */
  updateSectors(work = Infinity): StreamReport {
    return this.raw.update_sectors(budget(work));
  }

  /** Reads a sector now, unless it is loaded. An update drops it when its room is needed, unless it is wanted. */
  loadSector(sector: Sector): void {
    this.raw.load_sector(encode("sector", sector));
  }

  /** Drops a sector, if it is loaded. What edits have changed there is kept. */
  dropSector(sector: Sector): void {
    this.raw.drop_sector(encode("sector", sector));
  }

  /** The sectors that it has, row by row. */
  loadedSectors(): Sector[] {
    return this.raw.loaded_sectors();
  }

  /** The memory that those take. */
  get sectorBytes(): number {
    return this.raw.sector_bytes();
  }

  /** How many sectors there are along x and along z, or nothing if it is not streamed. */
  sectorGrid(): { columns: number; rows: number } | undefined {
    return this.raw.sector_grid();
  }

  /** The sector over or under a place. What lies beyond the world belongs to one at its edge. */
  sectorAt(at: Place): Sector {
    return this.raw.sector_at(place("at", at));
  }

  /** Where the default profile can stand on the floors, with the obstacles cut out. */
  navmesh(): Navmesh {
    return this.raw.navmesh();
  }

  /** A debug view. On a large terrain, set `within`. */
  draw(view?: View): Drawing {
    return this.raw.draw(encodeOptional("view", view));
  }
}
