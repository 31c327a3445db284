// Checks on arguments. WebAssembly would turn a null into 0, and 1.5 or -1 into some other index.

import type { Vector3Like } from "./space.js";

const MAX_U32 = 0xffff_ffff;

export function refuse(name: string, value: unknown, expected: string): never {
  const hasParts = typeof value === "object" && value !== null;
  const shown = hasParts
    ? Object.prototype.toString.call(value)
    : typeof value === "string"
      ? `"${value}"`
      : String(value);
  throw new TypeError(`${name} is ${shown}, but must be ${expected}`);
}

/** Whether it is a number that is still finite as a 32-bit float. */
export function isFloat(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(Math.fround(value));
}

export function isWhole(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function isObject(value: unknown): value is object {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function isVector(value: unknown): value is Vector3Like {
  const vector = value as Partial<Vector3Like> | null | undefined;
  return typeof vector?.x === "number" && typeof vector.y === "number" && typeof vector.z === "number";
}

export function float(name: string, value: unknown): number {
  return isFloat(value) ? value : refuse(name, value, "a finite number");
}

export function whole(name: string, value: unknown): number {
  return isWhole(value) ? value : refuse(name, value, `a whole number from 0 to ${MAX_U32}`);
}

export function budget(value: unknown): number {
  return value === Infinity ? MAX_U32 : whole("budget", value);
}

export function flag(name: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : refuse(name, value, "true or false");
}

export function text(name: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(name, value, "a string");
}

export function id(name: string, value: unknown): bigint {
  const isId = typeof value === "bigint" && BigInt.asUintN(64, value) === value;
  return isId ? value : refuse(name, value, "an id, which is a bigint");
}

export function bytes(value: unknown): Uint8Array {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return value instanceof Uint8Array ? value : refuse("bytes", value, "a Uint8Array or an ArrayBuffer");
}

/** Options that never reach the module, which checks the keys of all others. */
export function onlyKeys(name: string, value: unknown, keys: readonly string[]): void {
  if (!isObject(value)) refuse(name, value, "a plain object");
  for (const [key, item] of Object.entries(value)) {
    if (item !== undefined && !keys.includes(key)) refuse(`a key of ${name}`, key, keys.join(" or "));
  }
}

/** The two or three numbers of a place. */
export function place(name: string, value: unknown): Float32Array {
  const numbers = isVector(value) ? [value.x, value.y, value.z] : value;
  if (!isList(numbers)) refuse(name, value, "[x, y, z], [x, z] or { x, y, z }");
  if (numbers.length !== 2 && numbers.length !== 3) refuse(`the length of ${name}`, numbers.length, "2 or 3");
  const floats = new Float32Array(numbers.length);
  for (let axis = 0; axis < floats.length; axis++) {
    const number = numbers[axis];
    floats[axis] = isFloat(number) ? number : refuse(`${name}[${axis}]`, number, "a finite number");
  }
  return floats;
}

/** The same as plain numbers. `y` is NaN for a place on the terrain. */
export function coordinates(name: string, value: unknown): Vector3Like {
  const vector = Array.isArray(value) && value.length === 3 ? { x: value[0], y: value[1], z: value[2] } : value;
  const { x, y, z } = (vector ?? {}) as Partial<Vector3Like>;
  if (isFloat(x) && isFloat(y) && isFloat(z)) return { x, y, z };
  const [first = NaN, second = NaN, third] = place(name, value);
  return third === undefined ? { x: first, y: NaN, z: second } : { x: first, y: second, z: third };
}
