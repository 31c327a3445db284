// The viewer, as a designer uses it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Viewer, YARD, launch, until } from "./stage.js";

const ROUTE = [0xe8, 0x24, 0x5c];
const SOUTH = { link: "<img src=x onerror=alert(1)>", gate: "</svg><b>south" };

const browser = await launch();
after(() => browser.close());

/**
 * Drags the route so that it runs straight through the yard's north door.
 * @param {Viewer} viewer
 */
async function crossTheYard(viewer) {
  await viewer.dragPin("start", [24, 20]);
  await viewer.dragPin("goal", [104, 20]);
  await viewer.shows("#length", /^80\.0 m$/);
}

test("a dragged route goes round a door that is shut, and says why when there is no way", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD]);
  await crossTheYard(viewer);
  await viewer.shows("#legs", "north");
  await viewer.paints([44, 20], ROUTE);

  await viewer.press("Shut north");
  await viewer.shows("#length", /^130 m$/);
  await viewer.shows("#legs", SOUTH.link);
  await viewer.paints([43, 45], ROUTE);
  await viewer.photograph("yard-round");

  await viewer.press(`Shut ${SOUTH.gate}`);
  await viewer.shows("#status", "unreachable");
  await viewer.shows("#reason", "Every way there is shut.");
  await viewer.photograph("yard-shut");
  await viewer.page.locator("#reason button").click();
  await viewer.shows("#status", "found");
  assert.equal(await viewer.page.locator("#panel b, #doors b, img[onerror], #keys i").count(), 0);
});

test("an obstacle, a key, a radius and a crowd each have their effect", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD]);
  await crossTheYard(viewer);
  await viewer.press("Add an obstacle");
  await viewer.shows("#legs", SOUTH.link);
  const [door, aside] = [await viewer.spot([63.5, 21.8]), await viewer.spot([40, 60])];
  await viewer.drag(door, aside);
  await viewer.shows("#length", /^80\.0 m$/);
  await viewer.page.mouse.dblclick(...aside);
  await viewer.measures("wayfold_obstacles", 0);

  await viewer.dragPin("goal", [116, 88]);
  await viewer.press("Take the key <i>brass");
  await viewer.shows("#legs", "pen");
  await viewer.page.locator("#radius").press("End");
  await until("the radius is 8", async () => (await viewer.page.locator("#metres").inputValue()) === "8");
  await viewer.shows("#status", /unreachable|off world/);
  await viewer.page.locator("#radius").fill("2");
  await viewer.shows("#status", "found");

  await viewer.dragPin("goal", [44, 20]);
  await viewer.press("Release a crowd");
  await viewer.page.waitForResponse(async (response) => {
    /** @type {{agents?: {position: number[]}[]}} */
    const { agents = [] } = response.url().endsWith("/step") ? await response.json() : {};
    return agents.filter((it) => it.position[0] > 36).length >= 20;
  });
  await viewer.press("Dismiss the crowd");
  await viewer.measures("wayfold_agents", 0);
});

test("a read-only server with a token can be opened, and its doors shut for this page alone", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD, "--read-only"], { token: "sesame" });
  await viewer.page.locator("#token").fill("sesame");
  await viewer.press("Open");
  await crossTheYard(viewer);
  await viewer.press("Shut north");
  await viewer.shows("#legs", SOUTH.link);
  assert(await viewer.page.locator("#crowd").isDisabled());
  viewer.forgive(/401/);
});

test("with no world it shows the island, each of whose layers changes the map", async (context) => {
  const viewer = await Viewer.open(context, browser, []);
  await viewer.shows("#legs", "inn_1");
  await viewer.photograph("island");
  const map = () => viewer.page.evaluate(() => document.querySelector("canvas")?.toDataURL("image/jpeg"));
  /** @param {string[]} layers */
  const tryEach = async (...layers) => {
    for (const layer of layers) {
      const before = await map();
      const drawn = viewer.page.waitForResponse(layer === "Touched" ? /touched/ : /marks/);
      await viewer.press(layer);
      await (await drawn).finished();
      await viewer.photograph(layer.toLowerCase());
      assert(before !== (await map()), `${layer} changed nothing`);
    }
  };
  await tryEach("Regions", "Portals", "Touched", "Clearance", "Field");
  for (const layer of ["Regions", "Portals", "Touched", "Field"]) await viewer.press(layer);

  await viewer.press("Go to the goal");
  await viewer.page.locator("#floors").waitFor();
  await viewer.settle();
  await tryEach("Waypoints", "Links");
  await viewer.dragPin("goal", [2262.5, 2183]);
  await viewer.shows("#legs", "inn_1/room_3");
  await viewer.press("0 16 m");
  await viewer.press("Shut inn_1/front");
  await viewer.shows("#reason", "Open inn_1/front");
  await viewer.photograph("inn-shut");
});
