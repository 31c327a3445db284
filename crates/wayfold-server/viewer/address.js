// The address of the page, which names the view and every choice, so it can be reloaded and shared.
// It reads `#x,z,scale&a=x,y,z&b=x,y,z&floor=...`. A part that is missing or senseless is ignored.

import { LAYERS, SEARCHES } from "./session.js";

/**
 * @import { Point } from "./api.js"
 * @import { Camera } from "./camera.js"
 * @import { Session } from "./session.js"
 */

const PINS = /** @type {const} */ ([["a", "start"], ["b", "goal"]]);
let written = "";

/**
 * @param {string | null} text
 * @param {number} count
 */
function numbers(text, count) {
  const values = (text ?? "").split(",").map(parseFloat);
  return values.length === count && values.every(Number.isFinite) ? values : null;
}

/** @param {number[]} values */
function spell(values) {
  return values.map((it) => Number(it.toPrecision(8))).join();
}

/**
 * @param {Camera} camera
 * @param {Session} session
 */
export function writeAddress(camera, session) {
  const parts = new URLSearchParams(PINS.map(([key, end]) => [key, spell(session.ends[end])]));
  parts.set("floor", session.wantedFloor === null ? "all" : spell([session.wantedFloor]));
  parts.set("profile", session.profile);
  if (session.radius !== null) parts.set("radius", spell([session.radius]));
  session.keys.forEach((key) => parts.append("key", key));
  session.ownGates.forEach((open, gate) => parts.append(open ? "open" : "shut", gate));
  parts.set("search", session.search);
  parts.set("layers", [...session.layers].join());
  const text = `#${spell([camera.x, camera.z, camera.scale])}&${String(parts).replaceAll("%2C", ",")}`;
  if (text !== written) history.replaceState(null, "", (written = text));
}

/**
 * Returns whether the address names a view.
 * @param {Camera} camera
 * @param {Session} session
 */
export function readAddress(camera, session) {
  const [view, ...rest] = location.hash.slice(1).split("&");
  const parts = new URLSearchParams(rest.join("&"));
  written = "";
  for (const [key, end] of PINS) {
    const point = numbers(parts.get(key), 3);
    if (point) session.putEnd(end, /** @type {Point} */ (point));
  }
  session.target = session.ends.goal;
  const [floor, search, layers] = ["floor", "search", "layers"].map((key) => parts.get(key));
  session.wantedFloor = floor === "all" ? null : (numbers(floor, 1)?.[0] ?? session.wantedFloor);
  session.profile = session.world.profiles.find((it) => it.name === parts.get("profile"))?.name ?? "default";
  session.radius = numbers(parts.get("radius"), 1)?.find((it) => it >= 0) ?? null;
  session.keys = new Set(parts.getAll("key"));
  session.ownGates.clear();
  for (const state of session.world.read_only ? ["open", "shut"] : []) {
    for (const gate of parts.getAll(state)) if (session.gate(gate)) session.ownGates.set(gate, state === "open");
  }
  if (search !== null && SEARCHES.has(search)) session.search = search;
  if (layers !== null) session.layers = new Set(layers.split(",").filter((name) => LAYERS.has(name)));

  const [x, z, scale] = numbers(view, 3) ?? [];
  if (scale > 0) camera.pin([x, z], [camera.width / 2, camera.height / 2], scale);
  return scale > 0;
}
