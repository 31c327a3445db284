// Streaming a strip of four sectors, from bytes and from a function.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Crowd, isNotLoaded, World } from "wayfold";
import { assertNear, meadow } from "./scenes.js";

const WHOLE = meadow({ terrain: { columns: 128, rows: 9 } });
const FILE = WHOLE.saveWithSectors(32);
const ALONG = [
  [0, 4],
  [120, 4],
];
const [WEST, EAST] = [
  [0, 0],
  [3, 0],
];

/** Calls until no sector is lacking. */
function loading(world, call) {
  for (let round = 0; ; round++) {
    try {
      return call();
    } catch (error) {
      if (!isNotLoaded(error) || round === 4) throw error;
      world.requestSectors(error.sectors);
      while (!world.updateSectors(500).isDone);
    }
  }
}

test("a route names the sectors that it lacks, and then is that of the whole world", () => {
  const world = World.stream(FILE, Infinity);
  assert.throws(() => world.route([0, 4], [20, 4]), { name: "NotLoadedError", sectors: [WEST] });
  assert.throws(() => world.field([[0, 4]]), isNotLoaded);
  assert.deepEqual(
    loading(world, () => world.route(...ALONG)),
    World.load(FILE).route(...ALONG),
  );
  assert.throws(() => world.save(), /streamed/);
});

test("sectors follow a point of interest, within the budget", () => {
  const world = World.stream(FILE.buffer, Infinity);
  world.setPointsOfInterest([{ at: [8, 4], radius: 4 }]);
  assert.deepEqual(world.updateSectors(), { loaded: [WEST], dropped: [], errors: [], isDone: true });
  world.setSectorBudget(1.5 * world.sectorBytes);
  world.setPointsOfInterest([{ at: { x: 120, y: 9, z: 4 }, radius: 4 }]);
  assert.deepEqual(world.updateSectors(), { loaded: [EAST], dropped: [WEST], errors: [], isDone: true });
  assert.throws(() => world.setPointsOfInterest([{ at: [8, 4], radius: -1 }]), /points\[0\]\.radius/);
});

test("sectors are loaded and dropped by hand, and a clone keeps its own", () => {
  const world = World.stream(FILE, 0);
  assert.deepEqual(world.sectorGrid(), { columns: 4, rows: 1 });
  world.loadSector(world.sectorAt([120, 4]));
  world.loadSector(WEST);
  const clone = world.clone();
  world.dropSector(WEST);
  assert.deepEqual([world.loadedSectors(), clone.loadedSectors()], [[EAST], [WEST, EAST]]);
  assert.throws(() => world.loadSector([0, 1]), /4 by 1/);
});

test("an edit waits for its sectors, and comes back from a save game", () => {
  const world = World.stream(FILE, Infinity);
  const wall = () => world.edit((edit) => edit.addObstacle({ center: [112, 1, 4], size: [1, 2, 20] }));
  assert.throws(wall, isNotLoaded);
  loading(world, wall);
  world.dropSector(EAST);
  const restored = World.stream(FILE, Infinity).restoreGame(world.saveGame()).world;
  assert.equal(loading(restored, () => restored.route(...ALONG)).status, "unreachable");
});

test("a crowd requests the sectors that it waits for", () => {
  const [world, crowd] = [World.stream(FILE, Infinity), new Crowd()];
  const id = crowd.add({ position: [24, 0, 4], gait: { speed: 8 } });
  crowd.goTo(id, [40, 4]);
  for (let frame = 0; frame < 60; frame++) {
    world.updateSectors();
    crowd.step(world, 0.1);
  }
  assertNear(crowd.get(id).position, [40, 0, 4]);
});

test("a function that fails costs only the sector that it was reading", () => {
  const sound = (offset, length) => FILE.subarray(offset, offset + length);
  let readAt = sound;
  const world = World.stream((offset, length) => readAt(offset, length), Infinity);
  const faults = [
    [() => assert.fail("offline"), /readAt: offline/],
    [() => new Uint8Array(), /sector 3,0/],
    [() => FILE, /at most/],
    [async (offset, length) => sound(offset, length), /Uint8Array/],
    [() => world.loadedSectors(), /must not use wayfold/],
  ];
  for (const [fault, words] of faults) {
    readAt = fault;
    world.requestSectors([EAST]);
    const [error] = world.updateSectors().errors;
    assert.deepEqual(error.sector, EAST);
    assert.match(error.message, words);
  }
  readAt = sound;
  assert.equal(loading(world, () => world.route(...ALONG)).route.length, 120);
});

test("a whole world has no sectors", () => {
  assert.deepEqual([WHOLE.sectorGrid(), WHOLE.loadedSectors()], [undefined, []]);
  assert.throws(() => WHOLE.updateSectors(), /not streamed/);
  assert.throws(() => World.stream(WHOLE.save(), 0), /no sectors/);
  assert.throws(() => World.stream(FILE, NaN), /budget/);
  assert.throws(() => WHOLE.saveWithSectors(33), /multiple of 32/);
});
