// The viewer shows what is so: where things stand, what the crowd does, and whether an answer is current.

import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { proxy } from "./proxy.js";
import { HOUSE, Server, Viewer, YARD, launch, scratch, until } from "./stage.js";

const ACROSS = "#64,48,7&a=24,0,20&b=104,0,20";
const UPSTAIRS = "#14,10,22&a=30,0,10&b=8,4,5&floor=4";
const OCCLUDER = "\n[[occluders]]\ncenter = [40, 1, 20]\nsize = [2, 2, 30]\n";

const browser = await launch();
after(() => browser.close());

function copyOfYard() {
  const scene = path.join(scratch(), "yard.toml");
  copyFileSync(YARD, scene);
  return scene;
}

/**
 * Waits until the one obstacle's center is near a point.
 * @param {Viewer} viewer
 * @param {number[]} point
 */
function obstacleComesTo(viewer, point) {
  return until(`the obstacle is at ${point}`, async () => {
    const [obstacle] = (await viewer.server.ask("view/world", {})).obstacles;
    return obstacle?.center.every((it, axis) => Math.abs(it - point[axis]) < 0.2);
  });
}

test("an obstacle that a finger drags stands on the floor that is seen under it", async (context) => {
  const viewer = await Viewer.open(context, browser, [HOUSE], { hash: UPSTAIRS, hasTouch: true });
  await viewer.shows("#status", "found");
  await viewer.press("Add an obstacle");
  await viewer.shows("#tag", "boulder 1");
  const [{ center }] = (await viewer.server.ask("view/world", {})).obstacles;
  await viewer.drag(await viewer.spot([center[0], center[2]]), await viewer.spot([34, 16]));
  await obstacleComesTo(viewer, [34, 1, 16]);
  await viewer.shows("#tag", "floor 0");
  await viewer.drag(await viewer.spot([34, 16]), await viewer.spot([10, 14.6]));
  await obstacleComesTo(viewer, [10, 5, 14.6]);
  await viewer.shows("#tag", "floor 1");
  await viewer.shows("#reason", "boulder 1 is in the way");
  await viewer.photograph("house-obstacle");
  await viewer.press("Remove");
  await viewer.shows("#status", "found");
});

test("an obstacle that leaves the terrain stands on it again when it is back", async (context) => {
  const folder = scratch();
  writeFileSync(path.join(folder, "slope.asc"), `ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 20\n${"0 5 10\n".repeat(3)}`);
  const viewer = await Viewer.open(context, browser, [path.join(folder, "slope.asc")], { hash: "#20,20,8" });
  await viewer.server.ask("v1/set_obstacle", { name: "cart", center: [8, 36], radius: 2 });
  await viewer.shows("#version", "version 1");
  await viewer.drag(await viewer.spot([8, 36]), await viewer.spot([8, 60]));
  await obstacleComesTo(viewer, [8, 2, 60]);
  await viewer.drag(await viewer.spot([8, 60]), await viewer.spot([32, 20]));
  await obstacleComesTo(viewer, [32, 8, 20]);
});

test("a crowd starts apart, gathers on B's side of the wall, and is counted", async (context) => {
  const viewer = await Viewer.open(context, browser, [HOUSE], { hash: "#14,10,5&a=11,4,12&b=8.5,4,5&floor=4&radius=0.25" });
  const spawning = viewer.page.waitForRequest((it) => it.postData()?.includes('"spawn"') ?? false);
  await viewer.press("Release a crowd");
  const starts = (await spawning).postDataJSON().map((it) => it.at);
  assert.equal(starts.length, 40);
  assert(starts.every((a) => a[1] > 3.9 && starts.every((b) => a === b || Math.hypot(a[0] - b[0], a[2] - b[2]) > 0.5)));
  await viewer.shows("#tally", "40 of 40 arrived");
  await viewer.shows("#legend", "arrived");
  const { agents } = await viewer.server.ask("v1/agents", {});
  assert.deepEqual(agents.filter(({ position: [x, y] }) => x > 10 || y < 3.9), []);
});

test("no button can be pressed before the page knows its world", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD], { hash: ACROSS });
  await viewer.settle();
  await viewer.page.route(/view\/trip/, (route) => setTimeout(() => route.continue(), 1000));
  await viewer.page.reload({ waitUntil: "commit" });
  await viewer.press("Check the level");
  await viewer.shows("#verdict", "finding");
});

test("other callers' agents are drawn at their radius, with the cause of one who is blocked", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD], { hash: ACROSS });
  await viewer.server.ask("v1/spawn", { name: "giant", at: [30, 60], radius: 3 });
  await viewer.paints([32.2, 60], [0x8b, 0x3f, 0xd1]);
  await viewer.server.ask("v1/spawn", { name: "thief", at: [90, 60], to: [116, 88] });
  await viewer.server.ask("v1/step", { dt: 0.1, count: 5 });
  await viewer.shows("#tally", /1 blocked: .*pen/);
  await viewer.shows("#legend", "another caller's");
});

test("an answer is withdrawn while the server is gone or hung, and is the new world's after a restart", async (context) => {
  const scene = copyOfYard();
  const viewer = await Viewer.open(context, browser, [scene], { hash: ACROSS });
  await viewer.shows("#length", /^80\.0 m$/);
  const ground = await viewer.colorAt([40, 8]);
  viewer.forgive(/net::ERR_/);
  await viewer.server.stop();
  await viewer.shows("#status", "out of date");
  await viewer.shows("#offline", "does not answer");
  appendFileSync(scene, OCCLUDER);
  await viewer.server.start();
  await viewer.shows("#length", /^(8[5-9]|9\d)\.\d m$/);
  await until("the ground is drawn again", async () => (await viewer.colorAt([40, 8])) !== ground);

  viewer.server.process.kill("SIGSTOP");
  await viewer.shows("#status", "out of date");
  viewer.server.process.kill("SIGCONT");
  await viewer.shows("#status", "found");
});

test("a call that fails is made again, and until then the old route is not shown as found", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD], { hash: ACROSS });
  await viewer.shows("#length", /^80\.0 m$/);
  await viewer.page.route(/batch/, (route) => route.abort());
  await viewer.press("Shut north");
  await viewer.shows("#status", "out of date");
  await viewer.page.unroute(/batch/);
  await viewer.shows("#length", /^130 m$/);
  viewer.forgive(/net::ERR_/);
});

test("a reload keeps the pins, the storey, the agent and the layers", async (context) => {
  const viewer = await Viewer.open(context, browser, [HOUSE], { hash: "#14,10,22", hasTouch: true });
  await viewer.press("1 4 m");
  await viewer.dragPin("start", [4, 4]);
  await viewer.shows("#start", "floor 1");
  await viewer.dragPin("goal", [30, 12]);
  await viewer.typeRadius("0.33");
  for (const name of ["Portals", "Labels", "A*"]) await viewer.press(name);
  const choices = async () => {
    await viewer.settle();
    await viewer.shows("#legs", "ladder");
    const pressed = await viewer.page.locator('[aria-pressed="true"]').allTextContents();
    const pins = await viewer.page.locator(".pin").evaluateAll((all) => all.map((it) => Math.round(it.getBoundingClientRect().x)));
    return [pressed, pins, await viewer.page.locator("#metres").inputValue()];
  };
  const before = await choices();
  assert.equal(before[2], "0.33");
  await viewer.page.reload();
  assert.deepEqual(await choices(), before);
});

test("through nginx a wrong token is told, a padded one is taken, and two replicas pass for one server", async (context) => {
  const replicas = await Promise.all([0, 1].map(() => Server.open(context, [YARD, "--read-only"], "sesame")));
  const address = await proxy(context, replicas.map((it) => it.address));
  const viewer = await Viewer.visit(context, browser, address, { hash: ACROSS });
  await viewer.page.locator("#token").fill("barley");
  assert(await viewer.page.locator("#wrong-token").isHidden());
  await viewer.press("Open");
  await viewer.page.locator("#wrong-token").waitFor();
  await viewer.page.locator("#token").fill("sesame ");
  await viewer.press("Open");
  await viewer.shows("#length", /^80\.0 m$/);
  await replicas[0].stop();
  await viewer.press("Shut north");
  await viewer.shows("#length", /^130 m$/);
  await replicas[1].stop();
  await viewer.shows("#status", "out of date");
  viewer.forgive(/401|502/);
});

test("a pin lands on what is seen, and says its storey and how far it was moved", async (context) => {
  const viewer = await Viewer.open(context, browser, [HOUSE], { hash: UPSTAIRS, hasTouch: true });
  await viewer.dragPin("goal", [10, 6]);
  await viewer.shows("#goal", /floor 1 · moved 0\.\d m/);
  await viewer.dragPin("goal", [37, 16]);
  await viewer.shows("#goal", /floor 0$/);
  const [[left], box] = [await viewer.spot([37, 16]), await viewer.page.locator("#goal").boundingBox()];
  assert(Math.abs(box.x + box.width / 2 - left) < 2);
});

test("a layer that draws nothing says why", async (context) => {
  const viewer = await Viewer.open(context, browser, [HOUSE], { hash: "#14,10,2" });
  for (const layer of ["Clearance", "Portals"]) await viewer.press(layer);
  for (const note of ["Blocked: only a terrain", "Clearance: only a terrain", "Portals: none at this zoom"]) {
    await viewer.shows("#notes", note);
  }
});

test("a new obstacle is clear of the pins, and a phone has the legend with the route's colour", async (context) => {
  const viewer = await Viewer.open(context, browser, [YARD], { hash: "#40,48,7&a=10,0,20&b=64,0,48" });
  await viewer.dragPin("goal", [60, 48]);
  await viewer.press("Add an obstacle");
  await viewer.shows("#tag", "Remove");
  const [{ center }] = (await viewer.server.ask("view/world", {})).obstacles;
  assert(Math.hypot(center[0] - 60, center[2] - 48) * 7 > 60);
  await viewer.page.setViewportSize({ width: 390, height: 800 });
  const swatch = viewer.page.locator("#legend li", { hasText: /^walk$/ }).locator("i");
  await swatch.waitFor();
  assert.equal(await swatch.evaluate((it) => it.style.background), "rgb(232, 36, 92)");
  const gap = await viewer.page.evaluate(() => {
    const [length, cost] = ["length", "cost"].map((id) => document.getElementById(id));
    [length.textContent, cost.textContent] = ["887.97 km", "1887970"];
    const range = document.createRange();
    range.selectNodeContents(length);
    return cost.getBoundingClientRect().left - range.getBoundingClientRect().right;
  });
  assert(gap >= 10);
});

test("a gap that is too narrow is named, and the floors beyond it are another island", async (context) => {
  const viewer = await Viewer.open(context, browser, [HOUSE], { hash: `${UPSTAIRS}&layers=floors` });
  const home = await viewer.colorAt([17, 14]);
  assert.equal(await viewer.colorAt([4, 10]), home);
  await viewer.typeRadius("0.8");
  await viewer.shows("#legend", "other islands");
  assert.equal(await viewer.colorAt([17, 14]), home);
  assert.notEqual(await viewer.colorAt([4, 10]), home);
  await viewer.page.getByRole("button", { name: /narrowest gap passes a radius of 0\.[56]/ }).click();
  await viewer.photograph("house-narrow");
});

test("a refusal leads to the step that is too high", async (context) => {
  const scene = path.join(scratch(), "terrace.toml");
  const boxes = "{ center = [5, -0.1, 3], size = [10, 0.2, 6] }, { center = [15, 0.5, 3], size = [10, 1, 6] }";
  writeFileSync(scene, `[[graphs]]\nname = "terrace"\nboxes = [${boxes}]\n`);
  const viewer = await Viewer.open(context, browser, [scene], { hash: "#40,40,10&a=1,0,3&b=18,1,3" });
  await viewer.page.getByRole("button", { name: /Straight on/ }).click();
  await viewer.photograph("terrace");
  const [left] = await viewer.spot([10, 3]);
  assert(Math.abs(left - 849) < 20, `the step is at ${left}, and not in the middle of the map`);
});

test("a finding of the lint leads to its place, and is withdrawn when the world changes", async (context) => {
  const scene = copyOfYard();
  appendFileSync(scene, '\n[[links]]\nname = "folly"\nkind = "door"\nfrom = [20, 80]\nto = [22, 80]\ngate = "folly"\n');
  const viewer = await Viewer.open(context, browser, [scene], { hash: ACROSS });
  await viewer.press("Check the level");
  await viewer.page.locator("#findings button", { hasText: "folly" }).click();
  const [left, top] = await viewer.spot([21, 80]);
  assert(Math.hypot(left - 849, top - 425) < 40, `the door is at ${left}, ${top}`);
  await viewer.press("Shut folly");
  await viewer.shows("#verdict", "out of date");
  assert.equal(await viewer.page.locator("#findings button").count(), 0);
});

test("a watched scene is built again when it or its mesh changes, and a broken one leaves the last world", async (context) => {
  const scene = copyOfYard();
  const [text, mesh] = [readFileSync(scene, "utf8"), path.join(path.dirname(scene), "wall.obj")];
  const viewer = await Viewer.open(context, browser, [scene, "--watch"], { hash: ACROSS });
  await viewer.shows("#length", /^80\.0 m$/);
  writeFileSync(scene, `${text}\n[[graphs]]\nname = "wall"\nmesh = "wall.obj"\n`);
  await viewer.shows("#broken", "wall.obj");
  await viewer.shows("#length", /^80\.0 m$/);
  writeFileSync(mesh, "v 40 0 5\nv 40 0 35\nv 40 3 35\nv 40 3 5\nf 1 2 3 4\n");
  await viewer.shows("#length", /^(8[5-9]|9\d)\.\d m$/);
  assert.equal(await viewer.page.locator("#broken").textContent(), "");
  assert((await viewer.page.evaluate(() => location.hash)).startsWith(ACROSS));
});

test("no door's icon covers a label", async (context) => {
  const scene = copyOfYard();
  appendFileSync(scene, '\n[[links]]\nname = "hatch"\nkind = "door"\nfrom = [62, 19.4]\nto = [66, 19.4]\ngate = "hatch"\n');
  const viewer = await Viewer.open(context, browser, [scene], { hash: "#64,20,30&layers=links" });
  await viewer.settle();
  await viewer.page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.labels = new Map();
    CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
      const { actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = this.measureText(text);
      const row = y - (this.canvas.height - innerHeight) / 2;
      window.labels.set(text, [row - up, row + down]);
      fillText.call(this, text, x, y);
    };
  });
  await viewer.press("Labels");
  await viewer.page.waitForFunction(() => window.labels.has("north") && window.labels.has("hatch"));
  const labels = await viewer.page.evaluate(() => ["north", "hatch"].map((name) => window.labels.get(name)));
  for (const gate of ["north", "hatch"]) {
    const door = await viewer.page.getByRole("button", { name: `Shut ${gate}` }).boundingBox();
    assert(labels.every(([top, bottom]) => bottom <= door.y || top >= door.y + door.height), gate);
  }
});
