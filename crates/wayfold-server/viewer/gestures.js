// What the pointer, the wheel and the keys do on the map.

import { complain, siteOf } from "./api.js";
import { byId } from "./dom.js";
import { outlineOf } from "./overlay.js";

/**
 * @import { Site } from "./api.js"
 * @import { Pieces } from "./pieces.js"
 * @typedef {(spot: Site, isLast: boolean) => void} Drag
 */

/** A press that strays fewer pixels than this is a click. */
const SLOP = 4;
const ARROWS = new Map([["ArrowLeft", [-1, 0]], ["ArrowRight", [1, 0]], ["ArrowUp", [0, -1]], ["ArrowDown", [0, 1]]]);
const ZOOMS = new Map([["+", 2], ["=", 2], ["-", 0.5]]);

/** @type {(event: MouseEvent) => Site} */
const spotOf = (event) => [event.clientX, event.clientY];
/** @type {(a: Site, b: Site) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Site, b: Site) => Site} */
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/**
 * @param {Pieces} pieces
 * @param {CanvasRenderingContext2D} context
 */
export function listen(pieces, context) {
  const [{ session, camera, obstacles }, stage] = [pieces, byId("stage")];
  /** @type {Map<number, Site>} */
  const fingers = new Map();
  /** @type {Drag | null} */
  let drag = null;

  /** @type {(target: EventTarget | null) => "start" | "goal" | undefined} */
  const pinOf = (target) => /** @type {const} */ (["start", "goal"]).find((end) => byId(end).contains(/** @type {Node} */ (target)));

  /** The one that can be moved there. The context is left unscaled between frames. */
  const obstacleAt = (/** @type {Site} */ spot) =>
    obstacles.all.findLast(
      (it) => it.name !== null && !session.world.read_only && context.isPointInPath(outlineOf(camera, it), ...spot),
    );

  /**
   * Follows a thing by the part that it was taken by.
   * @param {Site} site
   * @param {Site} from
   * @param {(site: Site, isLast: boolean) => void} move
   * @returns {Drag}
   */
  function carry(site, from, move) {
    const grip = camera.toWorld(from);
    let hasMoved = false;
    return (spot, isLast) => {
      const [x, z] = camera.toWorld(spot);
      hasMoved ||= distance(spot, from) >= SLOP;
      if (hasMoved) move([site[0] + x - grip[0], site[1] + z - grip[1]], isLast);
    };
  }

  /**
   * @param {"start" | "goal"} end
   * @param {Site} site
   * @param {boolean} isLast
   */
  async function movePin(end, site, isLast) {
    const held = (pieces.held = { end, site });
    session.onChange();
    await session.moveEnd[end](site, isLast);
    if (pieces.held === held) pieces.held = null;
    session.onChange();
  }

  /**
   * @param {Site} from
   * @param {"start" | "goal"} end What a click puts there.
   * @returns {Drag}
   */
  function pan(from, end) {
    const grip = camera.toWorld(from);
    let hasMoved = false;
    return (spot, isLast) => {
      hasMoved ||= distance(spot, from) >= SLOP;
      stage.classList.toggle("panning", hasMoved && !isLast);
      if (hasMoved) camera.pin(grip, spot, camera.scale);
      else if (isLast) movePin(end, grip, true);
    };
  }

  /** @returns {Drag} */
  function pinch() {
    const [a, b] = fingers.values();
    const [grip, scale] = [camera.toWorld(middle(a, b)), camera.scale / Math.max(distance(a, b), 1)];
    return () => {
      const [c, d] = fingers.values();
      camera.pin(grip, middle(c, d), scale * distance(c, d));
    };
  }

  stage.addEventListener("pointerdown", (event) => {
    const [spot, end] = [spotOf(event), pinOf(event.target)];
    if (event.button !== 0 || (event.target !== context.canvas && !end)) return;
    const obstacle = obstacleAt(spot);
    [obstacles.chosen, session.visited] = [end ? null : (obstacle?.name ?? null), null];
    session.onChange();
    camera.stop();
    stage.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, spot);
    if (fingers.size > 1) drag = pinch();
    else if (end) drag = carry(siteOf(session.ends[end]), spot, (site, isLast) => movePin(end, site, isLast));
    else if (obstacle) drag = carry(siteOf(obstacle.center), spot, (site) => obstacles.move(obstacle, site));
    else drag = pan(spot, event.shiftKey ? "start" : "goal");
  });

  stage.addEventListener("pointermove", (event) => {
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, spotOf(event));
    if (drag) drag(spotOf(event), false);
    else stage.classList.toggle("over-obstacle", Boolean(obstacleAt(spotOf(event))));
  });

  stage.onpointerup = stage.onpointercancel = (event) => {
    if (event.type === "pointerup") drag?.(spotOf(event), true);
    drag = null;
    fingers.clear();
    stage.classList.remove("panning");
  };

  stage.addEventListener("dblclick", (event) => {
    const obstacle = obstacleAt(spotOf(event));
    if (obstacle) obstacles.remove(obstacle).catch(complain);
  });

  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A pinch on a trackpad comes as a wheel with Ctrl, in smaller steps.
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    camera.zoom(2 ** (-pixels / 240), spotOf(event));
  };
  stage.addEventListener("wheel", onWheel, { passive: false });

  stage.addEventListener("keydown", (event) => {
    const [arrow, zoom, end] = [ARROWS.get(event.key), ZOOMS.get(event.key), pinOf(event.target)];
    /** @type {Site} */
    const center = [camera.width / 2, camera.height / 2];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (zoom) camera.zoom(zoom, center);
    if (!arrow) return;
    const [x, z] = end ? siteOf(session.ends[end]) : [camera.x, camera.z];
    const step = (end ? 10 : 80) / camera.scale;
    if (end) movePin(end, [x + arrow[0] * step, z + arrow[1] * step], true);
    else camera.pin([x + arrow[0] * step, z + arrow[1] * step], center, camera.scale);
  });
}
