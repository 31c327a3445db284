// A server, and a page of headless Chromium that shows its viewer.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/**
 * @import { TestContext } from "node:test"
 * @import { Browser, Page } from "playwright-core"
 * @typedef {[number, number]} Site
 * @typedef {{token?: string, hash?: string, hasTouch?: boolean}} Options With touch, a finger does the dragging.
 */

const ROOT = path.join(import.meta.dirname, "../../..");
export const YARD = path.join(ROOT, "benches/server/yard.toml");
export const HOUSE = path.join(import.meta.dirname, "house.toml");
const PATIENCE_MS = 60_000;
const VIEWPORT = { width: 1360, height: 850 };

export function launch() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = process.env.CHROMIUM ?? folders.map((it) => path.join(it, "chromium")).find(existsSync);
  assert(executablePath, "chromium is not on PATH, and CHROMIUM does not name it");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A folder that lasts as long as this process. */
export function scratch() {
  const folder = mkdtempSync(path.join(tmpdir(), "wayfold-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * @param {string} what
 * @param {() => Promise<unknown>} holds
 */
export async function until(what, holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await holds())) {
    assert(Date.now() < deadline, `it never came true that ${what}`);
    await sleep(20);
  }
}

export class Server {
  address = "";

  /**
   * It ends with the test.
   * @param {TestContext} test
   * @param {string[]} flags Those of `wayfold serve`.
   * @param {string} [token]
   */
  static async open(test, flags, token) {
    const server = Object.assign(new Server(), { flags, token });
    test.after(() => server.stop());
    await server.start();
    return server;
  }

  /** A second start is on the port of the first. */
  async start() {
    const program = process.env.WAYFOLD ?? path.join(ROOT, "target/debug/wayfold");
    const [env, port] = [{ ...process.env, WAYFOLD_TOKEN: this.token }, this.address ? new URL(this.address).port : "0"];
    this.process = spawn(program, ["serve", "--port", port, ...this.flags], { env, stdio: ["ignore", "pipe", "inherit"] });
    this.exit = once(this.process, "exit");
    const [line] = await Promise.race([once(this.process.stdout, "data"), this.exit]);
    this.address = String(line).match(/http:\S+/)?.[0] ?? assert.fail("the server did not start");
  }

  async stop() {
    this.process.kill("SIGKILL");
    await this.exit;
  }

  /**
   * Calls it as a game would.
   * @param {string} route
   * @param {object} body
   */
  async ask(route, body) {
    const response = await fetch(this.address + route, { method: "POST", body: JSON.stringify(body) });
    const reply = await response.json();
    assert(response.ok, reply.error);
    return reply;
  }
}

export class Viewer {
  /** @type {string[]} What the console has said, and anything else that must not happen. */
  troubles = [];
  /** @type {RegExp | null} */
  #forgiven = null;

  /**
   * Both end with the test, which fails if there were troubles.
   * @param {TestContext} test
   * @param {Browser} browser
   * @param {string[]} flags Those of `wayfold serve`.
   * @param {Options} [options]
   */
  static async open(test, browser, flags, options = {}) {
    let viewer = null;
    // The page goes first, or it would log the calls that find no server.
    test.after(() => viewer?.page.close());
    const server = await Server.open(test, flags, options.token);
    viewer = await Viewer.visit(test, browser, server.address, options);
    return Object.assign(viewer, { server });
  }

  /**
   * @param {TestContext} test
   * @param {Browser} browser
   * @param {string} address
   * @param {Options} options
   */
  static async visit(test, browser, address, { hash = "", hasTouch = false }) {
    const page = await browser.newPage({ viewport: VIEWPORT, reducedMotion: "reduce", hasTouch });
    const viewer = new Viewer(page);
    viewer.touch = hasTouch ? await page.context().newCDPSession(page) : null;
    test.after(async () => {
      await page.close();
      assert.deepEqual(viewer.troubles.filter((it) => !viewer.#forgiven?.test(it)), []);
    });
    page.on("request", (it) => it.url().startsWith(address) || viewer.troubles.push(`it fetched ${it.url()}`));
    await page.goto(address + hash, { waitUntil: "commit" });
    return viewer;
  }

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("console", (message) => message.type() === "error" && this.troubles.push(message.text()));
    page.on("pageerror", (error) => this.troubles.push(String(error)));
    page.on("dialog", (dialog) => this.troubles.push(`a dialog said ${dialog.message()}`));
  }

  /**
   * The browser logs each call that fails, also when a test means it to.
   * @param {RegExp} trouble
   */
  forgive(trouble) {
    this.#forgiven = trouble;
  }

  /** Waits until all that is in view has been drawn. */
  async settle() {
    await this.page.locator('#map[aria-busy="false"]').waitFor();
    assert.equal(await this.page.locator("#trouble").textContent(), "");
  }

  /**
   * Waits until an element has some text.
   * @param {string} selector
   * @param {string | RegExp} hasText
   */
  shows(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  /**
   * Waits until one of the server's metrics has a value.
   * @param {string} series
   * @param {number} value
   */
  async measures(series, value) {
    const metrics = async () => (await fetch(new URL("/metrics", this.page.url()))).text();
    await until(`${series} is ${value}`, async () => (await metrics()).includes(`\n${series} ${value}\n`));
  }

  /** @param {string} radius */
  async typeRadius(radius) {
    await this.page.locator("#metres").fill(radius);
    await this.page.locator("#metres").blur();
  }

  /** @param {string} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /**
   * Where a site of the world is on the screen, by the view that the address names.
   * @param {Site} site
   * @returns {Promise<Site>}
   */
  async spot(site) {
    await this.page.locator('#map[aria-busy="false"]').waitFor();
    if (!this.#forgiven) await this.settle();
    const [x, z, scale] = (await this.page.evaluate(() => location.hash)).slice(1).split(",").map(parseFloat);
    return [VIEWPORT.width / 2 + (site[0] - x) * scale, VIEWPORT.height / 2 + (site[1] - z) * scale];
  }

  /**
   * @param {Site} from
   * @param {Site} to
   */
  async drag(from, to) {
    if (this.touch) {
      for (const share of [0, 0.25, 0.5, 0.75, 1]) {
        const [x, y] = from.map((it, axis) => it + (to[axis] - it) * share);
        await this.touch.send("Input.dispatchTouchEvent", { type: share ? "touchMove" : "touchStart", touchPoints: [{ x, y }] });
      }
      await this.touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      return;
    }
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to, { steps: 5 });
    await this.page.mouse.up();
  }

  /**
   * Takes a pin by its head, and puts its tip on a site.
   * @param {"start" | "goal"} end
   * @param {Site} site
   */
  async dragPin(end, site) {
    const [[left, top], box] = [await this.spot(site), await this.page.locator(`#${end}`).boundingBox()];
    assert(box);
    await this.drag([box.x + box.width / 2, box.y + box.height / 2], [left, top - box.height / 2]);
  }

  /**
   * Waits until the map has a colour at a site.
   * @param {Site} site
   * @param {number[]} color Red, green and blue.
   */
  async paints(site, color) {
    await this.page.waitForFunction(([spot, wanted]) => {
      const pixel = document.querySelector("canvas")?.getContext("2d")?.getImageData(spot[0], spot[1], 1, 1).data;
      return wanted.every((channel, at) => pixel?.[at] === channel);
    }, [await this.spot(site), color]);
  }

  /** @param {Site} site */
  async colorAt(site) {
    const read = ([x, y]) => String(document.querySelector("canvas")?.getContext("2d")?.getImageData(x, y, 1, 1).data);
    return this.page.evaluate(read, await this.spot(site));
  }

  /**
   * Keeps a picture to look at, if SCREENSHOTS names a folder.
   * @param {string} name
   */
  async photograph(name) {
    await this.settle();
    if (process.env.SCREENSHOTS) await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}
