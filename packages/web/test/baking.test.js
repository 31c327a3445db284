// Each part of a scene.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BatchedMesh, BoxGeometry, Group, InstancedMesh, Matrix4, Mesh, Vector3 } from "three";
import { meshesFromThree, World } from "wayfold";
import { ACROSS, assertNear, costAcross, HOUSE, linksOf, meadow, SQUARE, WALL } from "./scenes.js";

const samples = (height) => Float32Array.from({ length: 41 * 41 }, (_, at) => height(at % 41, Math.floor(at / 41)));
const RIVER = { heights: samples((column) => (column === 20 ? -999 : 0)), noData: -999 };
const BAND = { center: [20, 0, 20], size: [5, 1, 50] };

test("heights run a row after a row, from the origin", () => {
  const world = meadow({ terrain: { heights: samples((column) => column / 4), cellSize: 2, origin: [100, 1, 0] } });
  assertNear(world.nearest([108, 30]).point, [108, 2, 30]);
});

test("voids, water and occluders are in the way", () => {
  assert.equal(meadow({ terrain: RIVER }).route(...ACROSS).failure.cause, "noConnection");
  assert.equal(meadow({ terrain: { waterLevel: 1 } }).explain([5, 5]).cause, "water");
  assert(costAcross(meadow({ terrain: { occluders: [WALL] } })) > 37);
});

test("a route crosses a seam", () => {
  const { route } = meadow({ terrain: { wrap: "x" } }).route(...ACROSS);
  assert.deepEqual([route.length, route.legs.map((leg) => leg.kind)], [5, ["walk", "wrap", "walk"]]);
});

test("each profile has its own costs for areas", () => {
  const world = meadow({
    areas: { swamp: 3 },
    terrain: { paint: [{ area: "swamp", box: BAND }] },
    profiles: { frog: { areas: { swamp: 1 } }, cart: { forbidAreas: ["swamp"] } },
  });
  const costs = [undefined, "frog", "cart"].map((profile) => costAcross(world, { agent: { profile } }));
  assertNear(costs.slice(0, 2), [46, 36]);
  assert.equal(costs[2], undefined);
});

test("triangles bake with indices or without, moved by a matrix, and with an area", () => {
  const positions = SQUARE.indices.flatMap((at) => SQUARE.positions.slice(3 * at, 3 * at + 3));
  const matrix = new Matrix4().makeTranslation(10, 0, 0).elements;
  const world = World.bake({
    areas: { mud: 2 },
    floors: { yard: { meshes: [SQUARE, { positions, matrix, area: "mud" }] } },
  });
  const { route } = world.route([2, 0, 5], [18, 0, 5]);
  assertNear([route.length, route.cost], [16, 24], 0.5);
});

test("a mirrored solid gets no floor inside", () => {
  const block = new Mesh(new BoxGeometry(4, 4, 4));
  block.scale.x = -1;
  const world = World.bake({ floors: { block: { meshes: meshesFromThree(block) } } });
  assert.equal(world.nearest([0, -2, 0], 1), undefined);
  assert(world.nearest([0, 2, 0], 1));
});

test("a three.js scene gives its instances where they stand, and not what is left out", () => {
  const tiles = new InstancedMesh(new BoxGeometry(4, 0.2, 4), undefined, 3);
  for (const at of [0, 1, 2]) tiles.setMatrixAt(at, new Matrix4().makeTranslation(4 * at, 0, 0));
  const ghost = Object.assign(new Group().add(new Mesh(new BoxGeometry(1, 5, 9).translate(4, 0, 0))), {
    name: "ghost",
  });
  const scene = new Group().add(tiles, ghost).translateY(5);
  const routeOver = (meshes) =>
    World.bake({ floors: { bridge: { meshes } } }).route(new Vector3(0, 5.1, 0), [8, 5.1, 0]).route;
  assert.equal(routeOver(meshesFromThree(scene)), undefined);
  assertNear(routeOver(meshesFromThree(scene, (object) => object.name !== "ghost")).length, 8);
});

/** The x, y and z of each corner of each triangle, where it stands. */
const cornersOf = (object) =>
  meshesFromThree(object).flatMap(({ positions, indices, matrix }) =>
    Array.from(indices ?? Array(positions.length / 3).keys()).flatMap((vertex) =>
      new Vector3()
        .fromArray(positions, 3 * vertex)
        .applyMatrix4(new Matrix4().fromArray(matrix))
        .toArray(),
    ),
  );

for (const [kind, box] of [
  ["with indices", (...size) => new BoxGeometry(...size)],
  ["with no indices", (...size) => new BoxGeometry(...size).toNonIndexed()],
]) {
  test(`a BatchedMesh ${kind} gives what its instances would as meshes`, () => {
    const [batch, shapes] = [new BatchedMesh(9, 1000, 2000), [box(2, 6, 8), box(1, 1, 1)]];
    const ids = shapes.map((shape) => batch.addGeometry(shape, 100, 100));
    const meshes = [0, 1, 1, 0].map((shape, at) => {
      batch.setMatrixAt(batch.addInstance(ids[shape]), new Matrix4().makeTranslation(5 + 4 * at, 0, 0));
      return new Mesh(shapes[shape]).translateX(5 + 4 * at);
    });
    batch.deleteInstance(1).setVisibleAt(2, false);
    const [batched, apart] = [[batch], meshes.toSpliced(1, 1)].map((it) => new Group().add(...it).rotateY(1));
    assertNear(cornersOf(batched), cornersOf(apart), 1e-6);
    const world = World.bake({ floors: { roofs: { meshes: meshesFromThree(batched.rotateY(-1)) } } });
    assertNear(world.nearest([17, 3.2, 0]).point, [17, 3, 0]);
    assert.equal(world.nearest([0, 3, 0], 1), undefined);
  });

  test(`a geometry ${kind} gives the whole triangles in its drawRange`, () => {
    const mesh = new Mesh(box(2, 6, 8));
    const all = cornersOf(mesh);
    const within = (start, count) => (mesh.geometry.setDrawRange(start, count), cornersOf(mesh));
    assert.equal(all.length, 3 * 36);
    assert.deepEqual(within(12, 7), all.slice(3 * 12, 3 * 18));
    assert.deepEqual(within(30, Infinity), all.slice(3 * 30));
    assert.deepEqual([within(0, 0), within(99, 3)], [[], []]);
  });
}

test("a name of the game's may be any word", () => {
  for (const names of [["heights", "positions", "indices"], ["x", "y", "z"], ["areas"]]) {
    const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
    const world = meadow({
      areas: each(3),
      terrain: { paint: [{ area: names[0], box: BAND }] },
      profiles: each({ areas: each(2) }),
      floors: each({ meshes: [SQUARE] }),
    });
    assertNear([costAcross(world), costAcross(world, { agent: { profile: names[0] } })], [46, 41]);
  }
});

test("a road joins the ground every four cells by default, in a scene and in an edit", () => {
  const points = [2, 102].map((x) => [x, 0, 21]);
  const lane = (joinSpacing) => ({ polylines: [{ points, multiplier: 0.5 }], joinSpacing });
  const terrain = { cellSize: 3 };
  const baked = (spacing) => meadow({ terrain, roads: { lane: lane(spacing) } });
  const edited = (spacing) => {
    const world = meadow({ terrain });
    world.edit((edit) => edit.addRoads("lane", lane(spacing)));
    return world;
  };
  for (const make of [baked, edited]) {
    const [usual, cells, metres] = [undefined, 12, 4].map((spacing) => Buffer.from(make(spacing).save()));
    assert.deepEqual([usual.equals(cells), usual.equals(metres)], [true, false]);
  }
});

test("each copy of a building has gates of its own", () => {
  const copies = [
    { name: "north", position: [20, 0.1, 8] },
    { name: "south", position: [20, 0.1, 28], yaw: 90 },
  ];
  const world = meadow({ buildings: [{ level: HOUSE, copies }], gates: { "north/pantry": { open: false } } });
  const gatesOn = (from, to) => linksOf(world.route(from, to).route).map((link) => link.gate);
  assert.deepEqual(gatesOn([18, 0.1, 8], [22, 0.1, 8]), []);
  assert.deepEqual(gatesOn([20, 0.1, 26], [20, 0.1, 30]), ["south/pantry"]);
});

test("a ledge gets drops when they are asked for", () => {
  const boxes = [{ center: [5, 1, 5], size: [3, 2, 3] }];
  const down = (maxDrop) =>
    World.bake({ floors: { yard: { meshes: [SQUARE], boxes, maxDrop } } }).route([5, 2, 5], [1, 0, 1]);
  assert.equal(down(0).status, "unreachable");
  assert.deepEqual(
    linksOf(down(3).route).map((link) => link.kind),
    ["drop"],
  );
});

test("a one-way road is cheap one way", () => {
  const world = meadow({
    roads: {
      lane: {
        polylines: [
          {
            points: [
              [2, 0, 20],
              [38, 0, 20],
            ],
            multiplier: 0.5,
            oneWay: true,
          },
        ],
      },
    },
  });
  assertNear([costAcross(world), world.route(ACROSS[1], ACROSS[0]).route.cost], [18, 36]);
});

test("a link comes back with its data, and yields to keys, abilities and size", () => {
  const ferry = {
    from: [19, 0, 20],
    to: [21, 0, 20],
    kind: "jump",
    name: "ferry",
    gate: "toll",
    cost: 10,
    width: 1,
    data: 42,
  };
  const world = meadow({ terrain: RIVER, links: [ferry], gates: { toll: { open: false, key: "coin" } } });
  const ask = (agent) => world.route(...ACROSS, { agent });
  const { route } = ask({ keys: ["coin"] });
  assert.equal(route.cost, 44);
  assert.deepEqual(linksOf(route), [{ id: world.links()[0].id, kind: "jump", name: "ferry", gate: "toll", data: 42 }]);
  assertNear(route.points.slice(3 * route.legs[1].first, 3 * route.legs[1].last + 3), [...ferry.from, ...ferry.to]);
  const agents = [{}, { keys: ["coin"], forbid: ["jump"] }, { keys: ["coin"], radius: 0.6 }, { gates: { toll: true } }];
  assert.deepEqual(
    agents.map((agent) => ask(agent).failure?.cause),
    ["gates", "links", "size", undefined],
  );
});

test("levels change no cost", () => {
  const terrain = { heights: samples((column, row) => Math.sin(column / 3) + Math.cos(row / 4)), occluders: [WALL] };
  const [plain, levelled] = [{}, { levels: true }].map((it) => meadow({ terrain, ...it }));
  assert.equal(levelled.plan(...ACROSS).route.cost, plain.plan(...ACROSS).route.cost);
  assert(levelled.save().length > plain.save().length);
});
