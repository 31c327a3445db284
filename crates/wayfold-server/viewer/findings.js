// The lint's findings, as a list to click through.

import { ask, complain } from "./api.js";
import { byId, fill, make } from "./dom.js";

/**
 * @import { Point } from "./api.js"
 * @import { Session } from "./session.js"
 * @typedef {{count: number, listed: {at: Point | null, text: string}[]}} Lint
 */

export class Findings {
  /** @type {{subject: string, lint: Lint} | null} */
  #last = null;

  /**
   * @param {Session} session
   * @param {(point: Point) => void} visit Moves the camera to a place.
   */
  constructor(session, visit) {
    this.session = session;
    this.visit = visit;
  }

  /** The world and the agent that a check is of. */
  get #subject() {
    const { world, agent } = this.session;
    return JSON.stringify([world.run, world.version, agent]);
  }

  async check() {
    const [subject, button] = [this.#subject, byId("check", HTMLButtonElement)];
    button.disabled = true;
    try {
      this.#last = { subject, lint: await ask("view/findings", this.session.agent) };
    } catch (error) {
      complain(error);
    }
    button.disabled = false;
    this.session.onChange();
  }

  show() {
    const lint = this.#last?.subject === this.#subject ? this.#last.lint : null;
    const verdict = lint ? `${lint.count || "no"} finding${lint.count === 1 ? "" : "s"}` : "";
    byId("verdict").textContent = this.#last && !lint ? "out of date" : verdict;
    fill(byId("findings"), lint, () =>
      (lint?.listed ?? []).map(({ at, text }) => make("li", {}, make("button", { disabled: !at, onclick: () => at && this.visit(at) }, text))),
    );
  }
}
