// What the map's colours mean, and why a layer that is on shows nothing.

import { byId, fill, make, swatch } from "./dom.js";
import { TOUCHED, WALKERS, colorOf, moodOf } from "./overlay.js";

/**
 * @import { Walker } from "./crowd.js"
 * @import { Session } from "./session.js"
 */

/**
 * @param {Session} session
 * @param {Walker[]} walkers
 */
export function showLegend(session, walkers) {
  const { legend, truncated } = session.drawing;
  /** @type {Set<string>} */
  const moods = new Set(walkers.map(moodOf));
  const entries = [
    [colorOf("walk"), "walk"],
    ...[...WALKERS].filter(([mood]) => moods.has(mood)).map(([mood, color]) => [color, mood]),
    ...legend.map(([color, meaning]) => [color, meaning === "walk" ? "walk link" : meaning]),
  ];
  if (session.layers.has("touched")) entries.push([TOUCHED, "touched"]);
  if (truncated) entries.push(["transparent", "zoom in to see it all"]);
  fill(byId("legend"), entries, () => entries.map(([color, meaning]) => make("li", {}, swatch(color), meaning)));

  const notes = [...session.layers].flatMap((layer) => {
    const why = whyEmpty(layer, session);
    return why ? `${layer[0].toUpperCase()}${layer.slice(1)}: ${why}` : [];
  });
  fill(byId("notes"), notes, () => notes.map((note) => make("li", {}, note)));
}

/**
 * @param {string} layer
 * @param {Session} session
 * @returns {string | false}
 */
function whyEmpty(layer, { world, drawing, layers, route }) {
  const lacks = (/** @type {string} */ name) => !drawing.drawn.includes(name);
  switch (layer) {
    case "blocked":
    case "clearance":
      return !world.terrain && "only a terrain has it. Floors shows where this agent can stand.";
    case "regions":
      return !world.terrain && (lacks("waypoints") || drawing.has_floors) && "it colours terrain and waypoints, not floors.";
    case "field":
      return !world.terrain && !layers.has("waypoints") && "it colours the nodes of Waypoints, which is off.";
    case "portals":
      return lacks(layer) && "none at this zoom. Zoom in to see any that are here.";
    case "floors":
    case "links":
    case "waypoints":
      return lacks(layer) && "none to draw in this view.";
    case "labels":
      return drawing.labels.length === 0 && "none to draw in this view.";
    case "touched":
      return route?.expanded === 0 && "the answer took no search.";
    default:
      return false;
  }
}
