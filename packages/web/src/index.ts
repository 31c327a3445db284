// Routes and crowds for games. Await `init`, and then start with `World.bake` or `World.load`.

export { Crowd } from "./crowd.js";
export { Building, Edit } from "./edit.js";
export { Field, Reach } from "./field.js";
export { init } from "./init.js";
export { LiveGrid } from "./live-grid.js";
export { Query } from "./query.js";
export { isNotLoaded } from "./stream.js";
export { Table } from "./table.js";
export { meshesFromThree } from "./three.js";
export { World } from "./world.js";

export type * from "./answer.js";
export type * from "./drawing.js";
export type * from "./follower.js";
export type { EditReport } from "./edit.js";
export type { FieldOptions, Sample } from "./field.js";
export type { WasmSource } from "./init.js";
export type { IsSolid, LiveAnswer, LiveGridOptions, LiveRoute, LiveRouteOptions } from "./live-grid.js";
export type * from "./request.js";
export type * from "./scene.js";
export type * from "./space.js";
export type { NotLoadedError, PointOfInterest, ReadAt, Sector, StreamReport } from "./stream.js";
export type { Lookup, TableOptions } from "./table.js";
export type { ThreeObject } from "./three.js";
export type { RestoredGame } from "./world.js";
