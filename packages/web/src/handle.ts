// Objects that own memory in the WebAssembly module.

/// <reference lib="esnext.disposable" preserve="true" />

interface Owned {
  free(): void;
}

/**
 * Owns memory in the WebAssembly module. The garbage collector frees it in the end, but cannot see
 * how large it is, so free a large one yourself.
 */
export class Handle {
  static #isReading = false;
  #owned: Owned | undefined;

  protected constructor(owned: Owned) {
    this.#owned = owned;
  }

  /** Frees the memory. Any later use throws, and freeing again does nothing. */
  free(): void {
    Handle.#assertIdle();
    this.#owned?.free();
    this.#owned = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  /** @internal */
  static wrap<T extends Handle>(type: { prototype: T }, owned: Owned): T {
    return Reflect.construct(Handle, [owned], type as never) as T;
  }

  /** @internal What a handle owns, if it is of the right class and has not been freed. */
  static unwrap<T extends Owned>(name: string, handle: unknown, type: { prototype: T }): T {
    Handle.#assertIdle();
    if (handle instanceof Handle) {
      const owned = handle.#owned;
      if (owned === undefined) throw new Error(`the ${name} has been freed`);
      if (Object.getPrototypeOf(owned) === type.prototype) return owned as T;
    }
    throw new TypeError(`expected a wayfold ${name}`);
  }

  /** @internal Runs a streamed world's `readAt`, which the module calls while it holds some handles. */
  static reading<T>(read: () => T): T {
    Handle.#assertIdle();
    Handle.#isReading = true;
    try {
      return read();
    } finally {
      Handle.#isReading = false;
    }
  }

  static #assertIdle(): void {
    if (Handle.#isReading) throw new Error("readAt must not use wayfold");
  }

  /** @internal Empties a handle whose memory a call is about to take over. */
  protected release(): void {
    this.#owned = undefined;
  }
}
