// Streamed worlds: their sectors, and the function that reads their file.

import { bytes, refuse } from "./check.js";
import { Handle } from "./handle.js";
import type { Place } from "./space.js";

/** One square of a streamed world: its place along x and along z, from 0. */
export type Sector = readonly [column: number, row: number];

/** Gives `length` bytes of a file from `offset` on, or fewer if it ends. It must not be async, nor use wayfold. */
export type ReadAt = (offset: number, length: number) => Uint8Array | ArrayBuffer;

/** A place around which a streamed world is to be loaded, such as a player or a camera. */
export interface PointOfInterest {
  /** Its height plays no part. */
  at: Place;
  radius: number;
}

export interface StreamReport {
  loaded: Sector[];
  dropped: Sector[];
  /** The sectors that could not be read. Each is tried again only once it is requested. */
  errors: { sector?: Sector; message: string }[];
  /** Whether no sector is still due. */
  isDone: boolean;
}

/** What a question or an edit throws if it lacks sectors. Call again once they are loaded; it may then name others. */
export interface NotLoadedError extends Error {
  name: "NotLoadedError";
  sectors: Sector[];
}

export function isNotLoaded(error: unknown): error is NotLoadedError {
  return error instanceof Error && error.name === "NotLoadedError";
}

/** @internal The module's memory is at most 4 GB, so any more is no limit. */
export function sectorBudget(value: unknown): number {
  const isBudget = typeof value === "number" && value >= 0;
  return isBudget ? Math.min(Math.floor(value), 0xffff_ffff) : refuse("budget", value, "a number of bytes");
}

/** @internal What the module calls. It gives no more bytes than it is asked for, and throws only an `Error`. */
export function reader(file: Uint8Array | ArrayBuffer | ReadAt): (offset: number, length: number) => Uint8Array {
  if (typeof file !== "function") {
    const all = bytes(file);
    return (offset, length) => all.subarray(offset, offset + length);
  }
  return (offset, length) => {
    try {
      const read = bytes(Handle.reading(() => file(offset, length)));
      return read.length <= length ? read : refuse("the count of bytes", read.length, `at most ${length}`);
    } catch (error) {
      throw new Error(`readAt: ${error instanceof Error ? error.message : String(error)}`, { cause: error });
    }
  };
}
