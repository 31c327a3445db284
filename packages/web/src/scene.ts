// What a world is baked from.

import type { Box, Point } from "./space.js";

/** It needs a terrain, floors or a building. */
export interface Scene {
  terrain?: Terrain;
  /** What a metre of each area costs. Plain ground, named `ground`, costs 1. */
  areas?: Record<string, number>;
  /** The agents to bake for. A request that names none gets `default`. */
  profiles?: Record<string, Profile>;
  /** Levels that stand where they are. A door's gate has the door's name. */
  floors?: Record<string, Level>;
  /** Levels that are baked once, and placed many times. A door's gate is named `copy/door`. */
  buildings?: readonly { level: Level; copies: readonly Copy[] }[];
  roads?: Record<string, Roads>;
  links?: readonly Link[];
  /** How gates start. One that is not listed is open. */
  gates?: Record<string, Gate>;
  /** Bakes levels above the regions, which takes long, and makes long routes quicker. */
  levels?: boolean;
  /** Gives up exact costs for far less memory, in a huge world. */
  compact?: boolean;
  /** How many landmarks each profile has, up to 64. 12 by default. */
  landmarks?: number;
  /** The dearest route that can be counted. By default it follows from the world's size. */
  maxCost?: number;
}

export interface Heights {
  columns: number;
  rows: number;
  /** A row after a row: columns run along x, and rows along z. Flat at 0 if left out. */
  heights?: ArrayLike<number>;
  /** A height that marks a sample with no ground. */
  noData?: number;
}

export interface Terrain extends Heights {
  /** The distance between samples. 1 by default. */
  cellSize?: number;
  /** Where the first sample stands. */
  origin?: Point;
  /** Ground below it is blocked. */
  waterLevel?: number;
  /** The largest radius or clearance of any agent, in cells. 8 by default. */
  maxClearance?: number;
  /** The axes along which the world wraps around. */
  wrap?: "x" | "z" | "both";
  /** What crossing a seam costs extra. */
  borderCost?: number;
  /** Boxes that block the way, and stay. */
  occluders?: readonly Box[];
  /** A later entry wins. */
  paint?: readonly Paint[];
}

export interface Paint {
  area: string;
  box: Box;
}

/** What changes the cost of walking. */
export interface Profile {
  /** 0.4 by default. */
  radius?: number;
  /** 1.8 by default. */
  height?: number;
  /** The highest stair or kerb. 0.4 by default. */
  maxStep?: number;
  /** 45 by default, and 90 for no limit. */
  maxSlope?: number;
  /** The deepest water that it walks in. */
  maxWade?: number;
  /** What each metre of height gained adds. */
  climbCost?: number;
  /** The distance that it prefers from the terrain's blocked cells. */
  clearance?: number;
  /** A metre's extra cost hard against a blocked cell. 8 by default. */
  clearanceCost?: number;
  /** Its own costs for areas. */
  areas?: Record<string, number>;
  forbidAreas?: readonly string[];
}

export interface Mesh {
  /** x, y and z of each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle. If left out, each three vertices are one. */
  indices?: ArrayLike<number>;
  /** 16 numbers, with the translation at 12 to 14, as in three.js and Babylon. */
  matrix?: ArrayLike<number>;
}

/** A level or a building. Triangles may be unwelded, flipped, overlapping or cracked. */
export interface Level {
  meshes?: readonly (Mesh & { area?: string })[];
  boxes?: readonly Box[];
  /** Each door's leaf, shut. Leave it out of `meshes` and `boxes`. */
  doors?: Record<string, { box: Box } | { mesh: Mesh }>;
  paint?: readonly Paint[];
  /** The highest ledge that gets a drop. None by default. */
  maxDrop?: number;
  /** The widest gap that gets a jump. None by default. */
  maxJump?: number;
}

/** Where a copy of a building stands. */
export interface Copy {
  name: string;
  position: Point;
  yaw?: number;
}

/** Roads meet where they share a point. */
export interface Roads {
  polylines: readonly { points: readonly Point[]; area?: string; multiplier?: number; oneWay?: boolean }[];
  /** How far apart they join the ground. By default 4 cells, or 4 m with no terrain. */
  joinSpacing?: number;
}

export type LinkKind = "door" | "ladder" | "elevator" | "teleporter" | "jump" | "drop" | "custom" | "walk";

/** A way between two points that is not walking. */
export interface Link {
  from: Point;
  to: Point;
  /** `custom` by default. */
  kind?: LinkKind;
  name?: string;
  /** The gate that shuts it. */
  gate?: string;
  /** Its length by default. */
  cost?: number;
  oneWay?: boolean;
  /** Of the widest agent that fits. */
  width?: number;
  /** Of the tallest agent that fits. */
  height?: number;
  /** A whole number of the game's own, under 2³², which comes back with each route. */
  data?: number;
}

export interface Gate {
  open: boolean;
  /** What it yields to while shut. */
  key?: string;
}
