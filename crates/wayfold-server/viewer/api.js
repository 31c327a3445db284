// The server, and the shapes of what it says.

import { byId } from "./dom.js";

/**
 * @typedef {[number, number]} Site An x and a z, or a place on the screen.
 * @typedef {[number, number, number]} Point
 * @typedef {Point | Site} Place A site stands for the terrain there.
 * @typedef {{name: string, open: boolean, key: string | null}} Gate
 * @typedef {{name: string | null, center: Point, height: number, on_terrain: boolean, outline: Site[]}} Obstacle
 * @typedef {{kind: string, graph?: string, link?: string, first: number, last: number, length: number, cost: number}} Leg
 * @typedef {{kind: string, gates?: string[], kinds?: string[], narrowest?: Point, radius?: number, obstacles?: string[]}} Reason
 * @typedef {{point: Point, on: "terrain" | "floor" | "nothing", moved: number}} Landing Where a click comes down.
 *
 * @typedef {object} World
 * @property {string} title
 * @property {boolean} read_only
 * @property {number} run Differs whenever the server starts on a world.
 * @property {number} version
 * @property {[Site, Site]} bounds
 * @property {{columns: number, rows: number, cell: number, max_clearance: number, is_island: boolean} | null} terrain
 * @property {{name: string, radius: number}[]} profiles
 * @property {Gate[]} gates
 * @property {Obstacle[]} obstacles
 *
 * @typedef {object} Route The reply to `path`.
 * @property {string} [error]
 * @property {number} [code]
 * @property {string} [status]
 * @property {Reason} [reason]
 * @property {string} [end]
 * @property {number} [start_moved]
 * @property {number} [goal_moved]
 * @property {number} [cost]
 * @property {number} [length]
 * @property {Point[]} [points]
 * @property {Leg[]} [legs]
 * @property {number} [expanded]
 * @property {number} [micros]
 */

/** A call that takes longer is given up, and may be made again. */
const PATIENCE_MS = 60_000;
const RETRY_MS = 1000;
/** The statuses of a server that is busy, and of a proxy whose server is gone. */
export const PASSING = [408, 429, 502, 503, 504];

/** A failure that may pass, unlike a refusal. */
export class Unanswered extends Error {}

/** @type {Promise<void> | null} */
let signingIn = null;

/**
 * Asks for the token, once for all the calls that lack it. It is kept until the tab closes.
 * @param {boolean} wasWrong
 */
function signIn(wasWrong) {
  const input = byId("token", HTMLInputElement);
  const dialog = byId("sign-in", HTMLDialogElement);
  signingIn ??= new Promise((resolve) => {
    dialog.onclose = () => {
      if (input.checkValidity()) sessionStorage.setItem("token", input.value.trim());
      signingIn = null;
      resolve();
    };
    byId("wrong-token").hidden = !wasWrong;
    dialog.showModal();
    input.select();
  });
  return signingIn;
}

/**
 * A GET, or with a body a POST. It throws whatever the server refuses.
 * @param {string} path
 * @param {unknown} [body]
 * @param {{keepalive?: boolean, patience?: number}} [options] `patience` is in milliseconds.
 * @returns {Promise<Response>}
 */
export async function send(path, body, options) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body: JSON.stringify(body),
    keepalive: options?.keepalive,
    signal: AbortSignal.timeout(options?.patience ?? PATIENCE_MS),
  }).catch(noAnswer);
  if (response.status === 401) {
    // Another call may have had the token typed in meanwhile.
    if (token === sessionStorage.getItem("token")) await signIn(token !== null);
    return send(path, body, options);
  }
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: `The server answers ${response.status} ${response.statusText}.` }));
  throw new (PASSING.includes(response.status) ? Unanswered : Error)(refusal.error);
}

/** @returns {never} */
function noAnswer() {
  throw new Unanswered("The server does not answer.");
}

/**
 * @template T
 * @param {string} path
 * @param {unknown} [body]
 * @param {{patience?: number}} [options]
 * @returns {Promise<T>}
 */
export async function ask(path, body, options) {
  return (await send(path, body, options)).json().catch(noAnswer);
}

/**
 * Asks until there is an answer.
 * @template T
 * @param {string} path
 * @param {unknown} body
 * @returns {Promise<T>}
 */
export async function insist(path, body) {
  for (;;) {
    try {
      return await ask(path, body);
    } catch (error) {
      complain(error);
      if (!(error instanceof Unanswered)) throw error;
      await pause(RETRY_MS);
    }
  }
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** @type {number | undefined} */
let fading;

/** @param {unknown} error */
export function complain(error) {
  const banner = byId("trouble");
  banner.textContent = error instanceof Error ? error.message : String(error);
  clearTimeout(fading);
  fading = setTimeout(() => banner.replaceChildren(), 4000);
}

/**
 * Wraps work that only the latest caller cares about. One run is under way at a time, and all the
 * calls made meanwhile become one more, with the arguments of the last. A run that gets no answer is
 * made again.
 * @template {unknown[]} A
 * @param {(...given: A) => Promise<void>} work
 * @returns {(...given: A) => Promise<void>}
 */
export function latest(work) {
  /** @type {A | null} */
  let due = null;
  /** @type {Promise<void> | null} */
  let running = null;
  const drain = async () => {
    while (due) {
      const given = due;
      due = null;
      try {
        await work(...given);
      } catch (error) {
        complain(error);
        if (!(error instanceof Unanswered)) continue;
        due ??= given;
        await pause(RETRY_MS);
      }
    }
    running = null;
  };
  return (...given) => {
    due = given;
    return (running ??= drain());
  };
}

/**
 * @param {Place} place
 * @returns {Site}
 */
export function siteOf(place) {
  return [place[0], place[place.length - 1]];
}
