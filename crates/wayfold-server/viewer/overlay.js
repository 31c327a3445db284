// What changes from frame to frame: the search, obstacles, the route and the crowd.

import { siteOf } from "./api.js";

/**
 * @import { Obstacle, Point, Site } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @import { Walker } from "./crowd.js"
 * @import { Session } from "./session.js"
 */

/** By the kind of a leg, as the library draws them. */
const COLORS = new Map([
  ["walk", "#e8245c"],
  ["door", "#f08a12"],
  ["ladder", "#8a5a2b"],
  ["elevator", "#1fb3c9"],
  ["teleporter", "#a238e0"],
  ["jump", "#e0c010"],
  ["drop", "#2a56e8"],
]);
/** @type {Map<string, string>} */
export const WALKERS = new Map([
  ["on its way", "#2563d9"],
  ["arrived", "#18a558"],
  ["blocked agent", "#c21a17"],
  ["another caller's", "#8b3fd1"],
]);
export const PARTIAL = "#66728a";
export const TOUCHED = "#5b21d6";

/** @param {string} kind */
export function colorOf(kind) {
  return COLORS.get(kind) ?? "#70798a";
}

/**
 * Which of the walkers' colours one has.
 * @param {Walker} walker
 */
export function moodOf({ isOwn, state }) {
  if (state === "blocked") return "blocked agent";
  if (!isOwn) return "another caller's";
  return state === "arrived" ? state : "on its way";
}

/**
 * @param {Point} point
 * @param {number | null} floor
 */
export function isOnFloor(point, floor) {
  return floor === null || (point[1] > floor - 2 && point[1] < floor + 2.2);
}

/**
 * Fades the rim of an island's terrain into the sea around it.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {[Site, Site]} bounds
 * @param {string} color
 */
export function drawOpenSea(context, camera, bounds, color) {
  // A pixel beyond the tiles, whose edges are rounded.
  const [[left, top], [right, bottom]] = bounds.map((corner, at) => camera.toScreen(corner).map((it) => it + 2 * at - 1));
  const rim = Math.min(0.05 * (right - left), 0.05 * (bottom - top), 40);
  for (const [x, y, dx, dy] of [[left, top, rim, 0], [left, top, 0, rim], [right, bottom, -rim, 0], [right, bottom, 0, -rim]]) {
    const fade = context.createLinearGradient(x, y, x + dx, y + dy);
    ["ff", "55", "00"].forEach((alpha, at) => fade.addColorStop(at / 2, color + alpha));
    context.fillStyle = fade;
    context.fillRect(dx ? x : left, dy ? y : top, dx || right - left, dy || bottom - top);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {number[]} sites
 */
export function drawTouched(context, camera, sites) {
  const side = Math.min(Math.max(camera.scale * 2, 2), 5);
  context.fillStyle = `${TOUCHED}99`;
  for (let at = 0; at < sites.length; at += 2) {
    const [x, y] = camera.toScreen([sites[at], sites[at + 1]]);
    if (x > 0 && y > 0 && x < camera.width && y < camera.height) context.fillRect(x - side / 2, y - side / 2, side, side);
  }
}

/**
 * @param {Camera} camera
 * @param {Obstacle} obstacle
 */
export function outlineOf(camera, { center, outline }) {
  const path = new Path2D();
  outline.forEach(([x, z]) => path.lineTo(...camera.toScreen([center[0] + x, center[2] + z])));
  path.closePath();
  return path;
}

/**
 * Where an obstacle meets the ground.
 * @param {Obstacle} obstacle
 * @returns {Point}
 */
export function footOf({ center: [x, y, z], height, on_terrain }) {
  return [x, on_terrain ? y : y - height / 2, z];
}

/**
 * One that does not reach into the storey that is shown is faint.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Obstacle[]} obstacles
 * @param {number | null} floor
 */
export function drawObstacles(context, camera, obstacles, floor) {
  [context.fillStyle, context.strokeStyle, context.lineWidth] = ["#2b3342e6", "#fff", 2];
  for (const obstacle of obstacles) {
    const path = outlineOf(camera, obstacle);
    const { center, height, on_terrain } = obstacle;
    const isHere = floor === null || on_terrain || Math.abs(center[1] - floor - 1) < height / 2 + 0.9;
    context.globalAlpha = isHere ? 1 : 0.35;
    context.fill(path);
    context.stroke(path);
  }
  context.globalAlpha = 1;
}

/**
 * A route that is partial or out of date is grey. What is on another floor, or is not walked, is dashed.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Session} session
 * @param {boolean} isStale
 */
export function drawRoute(context, camera, { route, floor }, isStale) {
  const { points = [], legs = [], status } = route ?? {};
  const strokes = legs.filter((leg) => leg.kind !== "wrap").flatMap(({ kind, first, last }) => {
    const [plain, dashed] = [new Path2D(), new Path2D()];
    let previous = null;
    for (let at = first; at < last; at++) {
      const isAbove = floor !== null && Math.min(points[at][1], points[at + 1][1]) > floor + 2.2;
      const isBelow = floor !== null && Math.max(points[at][1], points[at + 1][1]) < floor - 2;
      const path = isAbove || isBelow || kind === "teleporter" ? dashed : plain;
      if (path !== previous) path.moveTo(...camera.toScreen(siteOf(points[at])));
      path.lineTo(...camera.toScreen(siteOf(points[at + 1])));
      previous = path;
    }
    const color = status === "found" && !isStale ? colorOf(kind) : PARTIAL;
    return [{ path: plain, color, dash: [] }, { path: dashed, color, dash: [1, 8] }];
  });
  for (const [width, casing] of /** @type {const} */ ([[10, "#10182826"], [7, "#fff"], [4, null]])) {
    for (const { path, color, dash } of strokes) {
      [context.lineWidth, context.strokeStyle] = [width - dash.length / 2, casing ?? color];
      context.setLineDash(dash);
      context.stroke(path);
    }
  }
  context.setLineDash([]);
}

/**
 * Ties each pin to where its end of the route was moved, and rings the places that the panel speaks of.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Session} session
 */
export function drawPointers(context, camera, { route, ends, stop, visited, isCurrent }) {
  const { points = [], status, reason } = (isCurrent && route) || {};
  const path = new Path2D();
  for (const [pin, end] of [[ends.start, points[0]], [ends.goal, status === "found" && points.at(-1)]]) {
    if (!pin || !end) continue;
    path.moveTo(...camera.toScreen(siteOf(pin)));
    path.lineTo(...camera.toScreen(siteOf(end)));
  }
  for (const place of [reason?.narrowest, isCurrent && stop?.point, visited]) {
    if (!place) continue;
    const [x, y] = camera.toScreen(siteOf(place));
    path.moveTo(x + 16, y);
    path.arc(x, y, 16, 0, 2 * Math.PI);
  }
  for (const [width, color] of /** @type {const} */ ([[5, "#fff"], [2.5, "#c21a17"]])) {
    [context.lineWidth, context.strokeStyle] = [width, color];
    context.stroke(path);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Walker[]} walkers
 * @param {Session} session
 */
export function drawWalkers(context, camera, walkers, { floor }) {
  [context.strokeStyle, context.lineWidth] = ["#fff", 1.5];
  for (const walker of walkers) {
    const { position, radius } = walker;
    context.globalAlpha = isOnFloor(position, floor) ? 1 : 0.45;
    context.fillStyle = WALKERS.get(moodOf(walker)) ?? PARTIAL;
    context.beginPath();
    context.arc(...camera.toScreen(siteOf(position)), Math.max(radius * camera.scale, 4), 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
  context.globalAlpha = 1;
}
