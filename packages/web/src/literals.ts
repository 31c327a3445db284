// The module calls these to make a route. One object literal is quicker than a call for each field.

import type { Answer, LinkInfo, Route } from "./answer.js";

/** `points` is a view of the module's memory. */
export function newRoute(points: Float32Array, cost: number, length: number): Route {
  return { points: new Float32Array(points), cost, length, legs: [] };
}

export function addLeg(route: Route, first: number, last: number, isWrap: boolean): void {
  route.legs.push({ kind: isWrap ? "wrap" : "walk", first, last });
}

export function addLink(route: Route, first: number, last: number, link: LinkInfo): void {
  route.legs.push({ kind: "link", first, last, link });
}

export function newFound(route: Route, goalIndex: number, exact: boolean): Answer {
  return { status: "found", route, goalIndex, exact };
}
