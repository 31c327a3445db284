// Puts the viewer together, and draws a frame whenever something has changed.

import { readAddress, writeAddress } from "./address.js";
import { complain, insist, siteOf } from "./api.js";
import { Camera } from "./camera.js";
import { Crowd } from "./crowd.js";
import { byId } from "./dom.js";
import { Findings } from "./findings.js";
import { listen } from "./gestures.js";
import { showLegend } from "./legend.js";
import { Marks } from "./marks.js";
import { Obstacles } from "./obstacles.js";
import { drawObstacles, drawOpenSea, drawPointers, drawRoute, drawTouched, drawWalkers } from "./overlay.js";
import { showPanel, showScale } from "./panel.js";
import { Pieces } from "./pieces.js";
import { report } from "./report.js";
import { Session } from "./session.js";
import { Tiles } from "./tiles.js";

/** @import { Point, Site, World } from "./api.js" */

const POLL_MS = 1000;
/** An answer stays up this long after its question has changed, so that a drag does not flicker. */
const GRACE_MS = 500;
/** What lies beyond the terrain: the deepest water, or nothing. */
const [SEA, VOID, PAPER] = ["#2c6396", "#262c38", "#dfe3e6"];

/** @type {[World, [Point, Point]]} */
const opening = await Promise.all([insist("view/world", {}), insist("view/trip", {})]);
const canvas = byId("map", HTMLCanvasElement);
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
let [isFrameDue, isPanelDue] = [false, true];
/** The world that the tiles and the camera's limits are of. */
let epoch = 0;
/** @type {{route: unknown, since: number} | null} A route that is behind its question. */
let lagging = null;

const camera = new Camera(redraw);
const session = new Session(...opening, refresh);
const crowd = new Crowd(session, camera);
const obstacles = new Obstacles(session, camera);
const pieces = new Pieces(session, camera, obstacles);
const findings = new Findings(session, visit);
const tiles = new Tiles(redraw);
const marks = new Marks((drawing) => {
  session.drawing = drawing;
  refresh();
});
session.onSpoil = tiles.spoil.bind(tiles);

function redraw() {
  if (!isFrameDue) requestAnimationFrame(frame);
  isFrameDue = true;
  canvas.ariaBusy = "true";
}

function refresh() {
  isPanelDue = true;
  redraw();
}

/** Whether the route has been out of date for long enough to say so. */
function isStale() {
  const { isCurrent, route, silence } = session;
  if (isCurrent || !route) lagging = null;
  else if (lagging?.route !== route) {
    lagging = { route, since: performance.now() };
    setTimeout(refresh, GRACE_MS + 10);
  }
  return Boolean(silence) || (lagging !== null && performance.now() - lagging.since >= GRACE_MS);
}

function meetWorld() {
  const [near, far] = session.world.bounds;
  camera.limits[0] = 200 / Math.max(far[0] - near[0], far[1] - near[1], 36);
  tiles.clear();
  epoch = session.epoch;
}

/** @param {number} now */
function frame(now) {
  const [{ world }, stale] = [session, isStale()];
  isFrameDue = false;
  if (epoch !== session.epoch) meetWorld();
  camera.advance(now);
  if (isPanelDue) {
    showPanel(session, crowd);
    showLegend(session, crowd.walkers);
    findings.show();
    report(session, stale, (points) => show(points.map(siteOf), "fly"), visit);
  }
  isPanelDue = false;
  showScale(camera.scale);
  pieces.update();

  context.fillStyle = world.terrain ? (world.terrain.is_island ? SEA : VOID) : PAPER;
  context.fillRect(0, 0, canvas.width, canvas.height);
  if (world.terrain) tiles.draw(context, camera, world.bounds, session.groundLook);
  context.scale(canvas.width / camera.width, canvas.height / camera.height);
  context.lineCap = context.lineJoin = "round";
  if (world.terrain?.is_island) drawOpenSea(context, camera, world.bounds, SEA);
  marks.draw(context, camera, session.marksLook);
  drawTouched(context, camera, session.touched);
  drawObstacles(context, camera, obstacles.all, session.floor);
  drawRoute(context, camera, session, stale);
  drawPointers(context, camera, session);
  drawWalkers(context, camera, crowd.at(now), session);
  context.resetTransform();

  if (marks.isComplete && !pieces.held) writeAddress(camera, session);
  canvas.ariaBusy = String(isFrameDue || !marks.isComplete || (Boolean(world.terrain) && !tiles.isComplete));
  if (crowd.isOut) redraw();
}

function resize() {
  [camera.width, camera.height] = [Math.max(innerWidth, 1), Math.max(innerHeight, 1)];
  [canvas.width, canvas.height] = [camera.width, camera.height].map((it) => Math.ceil(it * devicePixelRatio));
  redraw();
}

/** The part of the screen that the panel leaves free. */
function openSpace() {
  const panel = byId("panel").getBoundingClientRect();
  const isBeside = panel.width < camera.width / 2;
  const [left, bottom] = isBeside ? [panel.right, camera.height] : [0, panel.top];
  /** @type {Site} */
  const center = [(left + camera.width) / 2, bottom / 2];
  return { center, size: [camera.width - left, bottom] };
}

/**
 * Brings some sites into view, with a little of what is around them.
 * @param {Site[]} sites
 * @param {"pin" | "fly"} how
 */
function show(sites, how) {
  const { center, size } = openSpace();
  const [xs, zs] = [0, 1].map((axis) => {
    const values = sites.map((site) => site[axis]);
    return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  });
  const scale = Math.min(...[xs, zs].map(([low, high], axis) => (0.94 * size[axis]) / Math.max(high - low, 36)));
  camera[how]([(xs[0] + xs[1]) / 2, (zs[0] + zs[1]) / 2], center, scale);
}

/**
 * Flies to a point, and shows its storey.
 * @param {Point} point
 */
function goTo(point) {
  session.wantedFloor = point[1];
  show([siteOf(point)], "fly");
  refresh();
}

/** @param {Point} point */
function visit(point) {
  session.visited = point;
  goTo(point);
}

function addObstacle() {
  const { center, size } = openSpace();
  obstacles.add(center, Math.min(...size) / 2).catch(complain);
}

function followAddress() {
  if (!readAddress(camera, session)) show(session.world.bounds, "pin");
  refresh();
  session.findRoute();
}

async function poll() {
  if (!document.hidden) await session.poll();
  setTimeout(poll, POLL_MS);
}

byId("zoom-in").onclick = () => camera.zoom(2, openSpace().center);
byId("zoom-out").onclick = () => camera.zoom(0.5, openSpace().center);
byId("to-world").onclick = () => show(session.world.bounds, "fly");
byId("to-start").onclick = () => goTo(session.ends.start);
byId("to-goal").onclick = () => goTo(session.ends.goal);
byId("add-obstacle").onclick = addObstacle;
byId("check").onclick = () => findings.check();
byId("crowd").onclick = () => crowd.toggle();
byId("stage").addEventListener("pointerup", () => (byId("hint").hidden = true), { once: true });
addEventListener("resize", resize);
addEventListener("hashchange", followAddress);
listen(pieces, context);
// Until now, a press would have been lost.
byId("panel").inert = byId("controls").inert = false;

meetWorld();
resize();
followAddress();
poll();
crowd.run();
