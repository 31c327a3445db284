// The route in words and figures, or why there is none.

import { complain } from "./api.js";
import { byId, fill, make, metres, swatch } from "./dom.js";
import { PARTIAL, colorOf, footOf } from "./overlay.js";

/**
 * @import { Point, Route } from "./api.js"
 * @import { Session } from "./session.js"
 */

const MOST_LEGS = 300;
const REASONS = new Map([
  ["no_connection", "Nothing that this agent can use joins the two ends."],
  ["size", "The agent is too large. A smaller one would get through."],
  ["one_way", "Every way there goes against a one-way edge or link."],
  ["gate", "Every way there is shut."],
]);

/**
 * @param {Session} session
 * @param {boolean} isStale Whether to withhold the answer, as it is not of the present question.
 * @param {(points: Point[]) => void} show Moves the camera to a leg.
 * @param {(point: Point) => void} visit Moves the camera to a place.
 */
export function report(session, isStale, show, visit) {
  /** @type {Route} */
  const route = isStale ? { status: "out_of_date" } : (session.route ?? {});
  const { status = route.error && "refused", points = [], legs = [], length, cost, micros, expanded } = route;
  const isFound = status === "found";
  byId("status").textContent = status?.replaceAll("_", " ") ?? "";
  byId("status").dataset.found = String(isFound);
  byId("length").textContent = isFound && length !== undefined ? metres(length) : "–";
  byId("cost").textContent = isFound && cost !== undefined ? cost.toFixed(cost < 1000 ? 1 : 0) : "–";
  byId("time").textContent = micros ? duration(micros) : "–";
  byId("expanded").textContent = `${(expanded ?? 0).toLocaleString("en")} expanded`;

  const why = reasonFor(route);
  const gates = (route.reason?.gates ?? []).map((name) => ({ name, key: session.gate(name)?.key }));
  const places = placesOf(route, session);
  byId("reason").hidden = !why;
  fill(byId("reason"), [why, gates, places], () => [
    why,
    ...places.map(({ text, point }) => make("button", { onclick: () => visit(point) }, text)),
    ...gates.flatMap(({ name, key }) => [
      make("button", { onclick: () => session.toggleGate(name).catch(complain) }, `Open ${name}`),
      ...(key ? [make("button", { onclick: () => session.choose(() => session.keys.add(key)) }, `Take the key ${key}`)] : []),
    ]),
  ]);

  drawRelief(points);
  fill(byId("legs"), [isFound, legs, points[0], points.at(-1)], () =>
    legs.slice(0, MOST_LEGS).map((leg) => {
      const onclick = () => show(points.slice(leg.first, leg.last + 1));
      const parts = Object.entries({ kind: leg.kind, name: leg.link ?? leg.graph ?? "", metres: metres(leg.length) });
      const spans = parts.map(([className, text]) => make("span", { className }, text));
      const title = `It costs ${leg.cost.toFixed(1)}`;
      return make("li", {}, make("button", { onclick, title }, swatch(isFound ? colorOf(leg.kind) : PARTIAL), ...spans));
    }),
  );
}

/**
 * The places that explain a refusal.
 * @param {Route} route
 * @param {Session} session
 * @returns {{text: string, point: Point}[]}
 */
function placesOf({ reason }, { world, stop }) {
  const { narrowest, radius = 0, obstacles = [] } = reason ?? {};
  const inTheWay = world.obstacles.filter((it) => obstacles.includes(it.name ?? ""));
  const places = inTheWay.map((it) => ({ text: `${it.name} is in the way`, point: footOf(it) }));
  // Rounded down, so that the radius that is shown does pass.
  if (narrowest) places.push({ text: `The narrowest gap passes a radius of ${Math.floor(radius * 100) / 100} m`, point: narrowest });
  if (reason && stop) places.push({ text: `Straight on from the grey route: ${stop.message}`, point: stop.point });
  return places;
}

/** @param {Route} route */
function reasonFor({ error, status, reason, end }) {
  if (status === "off_world") return `There is no ground that this agent can stand on near the ${end}.`;
  if (status === "out_of_budget") return "The search ran out of its budget.";
  if (reason?.kind === "no_connection" && reason.obstacles) return "Obstacles close every way there.";
  if (reason?.kinds) return `The way needs a kind of link that this agent does not take: ${reason.kinds.join(", ")}.`;
  return error ?? (reason ? (REASONS.get(reason.kind) ?? reason.kind) : "");
}

/** @param {number} micros */
function duration(micros) {
  return micros < 1000 ? `${micros.toFixed(0)} µs` : `${(micros / 1000).toFixed(micros < 1e5 ? 1 : 0)} ms`;
}

/** @param {Point[]} points */
function drawRelief(points) {
  let [along, low, high] = [0, Infinity, -Infinity];
  const stations = points.map(([x, y, z], at) => {
    if (at > 0) along += Math.hypot(x - points[at - 1][0], z - points[at - 1][2]);
    [low, high] = [Math.min(low, y), Math.max(high, y)];
    return [along, y];
  });
  // A kerb should not look like a mountain.
  const span = Math.max(high - low, 4);
  const line = stations.map(([far, y]) => `${(300 * far) / (along || 1)},${34 - (32 * (y - low)) / span}`).join(" ");
  byId("relief-line", SVGPolylineElement).setAttribute("points", line);
  byId("relief-area", SVGPolygonElement).setAttribute("points", line && `0,40 ${line} 300,40`);
}
