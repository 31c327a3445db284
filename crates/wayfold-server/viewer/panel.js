// The controls: who is going, which layers and which floor are shown, and how the crowd is doing.

import { byId, fill, make, metres } from "./dom.js";
import { LAYERS, SEARCHES } from "./session.js";

/**
 * @import { Crowd } from "./crowd.js"
 * @import { Session } from "./session.js"
 */

/** Few, since each radius costs the server a pass over the world, and it keeps only twelve. */
const RADII = [0.1, 0.25, 0.4, 0.6, 0.8, 1.2, 2, 4, 8];
const MOST_CAUSES = 3;

/**
 * Shows a row of buttons that are on or off. They are made again only if their names change.
 * @param {string} id
 * @param {{name: string, detail?: string, title?: string, isOn: boolean, press: () => void}[]} buttons
 */
function toggles(id, buttons) {
  const row = byId(id);
  fill(row, buttons.map(({ name, detail }) => [name, detail]), () =>
    buttons.map(({ name, detail, title = "" }) => make("button", { title }, name, detail ? make("small", {}, detail) : "")),
  );
  row.querySelectorAll("button").forEach((button, at) => {
    button.ariaPressed = String(buttons[at].isOn);
    button.onclick = buttons[at].press;
  });
}

/**
 * @param {Session} session
 * @param {Crowd} crowd
 */
export function showPanel(session, crowd) {
  const { title, terrain, version, read_only } = session.world;
  document.title = `${title} · wayfold`;
  byId("title").textContent = terrain ? `${title} · ${terrain.columns} × ${terrain.rows}` : title;
  byId("version").textContent = read_only ? "read-only" : `version ${version}`;
  byId("add-obstacle", HTMLButtonElement).disabled = byId("crowd", HTMLButtonElement).disabled = read_only;
  byId("crowd").ariaPressed = String(crowd.isOut);
  byId("crowd").textContent = crowd.isOut ? "Dismiss the crowd" : "Release a crowd";

  showAgent(session);
  toggles("layers", [...LAYERS].map(([name, about]) => ({
    name: name[0].toUpperCase() + name.slice(1),
    title: about,
    isOn: session.layers.has(name),
    press: () => session.toggleLayer(name),
  })));
  showFloors(session);
  showTally(crowd);
  byId("offline").textContent = session.silence && `${session.silence} What you see may be out of date.`;
  byId("broken").textContent = session.breakage && `This is the last world that could be built.\n${session.breakage}`;
}

/**
 * How many of the crowd have arrived, and what stops those who are blocked.
 * @param {Crowd} crowd
 */
function showTally({ walkers }) {
  const own = walkers.filter((it) => it.isOwn);
  const lines = own.length > 0 ? [`${own.filter((it) => it.state === "arrived").length} of ${own.length} arrived`] : [];
  if (walkers.length > own.length) lines.push(`${walkers.length - own.length} of other callers`);
  /** @type {Map<string, number>} */
  const causes = new Map();
  for (const { state, cause = "" } of walkers) if (state === "blocked") causes.set(cause, (causes.get(cause) ?? 0) + 1);
  const commonest = [...causes].sort((a, b) => b[1] - a[1]).slice(0, MOST_CAUSES);
  lines.push(...commonest.map(([cause, count]) => `${count} blocked: ${cause}`));
  fill(byId("tally"), lines, () => lines.map((line) => make("li", {}, line)));
}

/** @param {Session} session */
function showAgent(session) {
  const { profiles, gates, terrain } = session.world;
  const [select, slider] = [byId("profile", HTMLSelectElement), byId("radius", HTMLInputElement)];
  byId("profile-row").hidden = profiles.length < 2;
  fill(select, profiles, () => profiles.map(({ name }) => make("option", { value: name }, name)));
  select.value = session.profile;
  select.onchange = () => session.choose(() => ([session.profile, session.radius] = [select.value, null]));

  const own = Number((profiles.find((it) => it.name === session.profile)?.radius ?? 0).toPrecision(6));
  const radii = [...new Set([own, session.radius ?? own, ...RADII])].filter((it) => it <= (terrain?.max_clearance ?? Infinity));
  radii.sort((a, b) => a - b);
  [slider.max, slider.value] = [radii.length - 1, radii.indexOf(session.radius ?? own)].map(String);
  slider.ariaValueText = `${session.radius ?? own} m`;
  slider.oninput = () => session.choose(() => (session.radius = radii[slider.valueAsNumber]));
  const typed = byId("metres", HTMLInputElement);
  if (document.activeElement !== typed) typed.value = String(session.radius ?? own);
  typed.max = String(terrain?.max_clearance ?? "");
  typed.onchange = () => typed.reportValidity() && session.choose(() => (session.radius = typed.value ? typed.valueAsNumber : null));

  const keys = [...new Set(gates.flatMap((gate) => gate.key ?? []))].sort();
  byId("keys-row").hidden = keys.length === 0;
  toggles("keys", keys.map((name) => ({
    name,
    isOn: session.keys.has(name),
    press: () => session.choose(() => session.keys.delete(name) || session.keys.add(name)),
  })));
  toggles("search", [...SEARCHES].map(([search, name]) => ({
    name,
    isOn: session.search === search,
    press: () => session.choose(() => (session.search = search)),
  })));
}

/** @param {Session} session */
function showFloors(session) {
  const { floors } = session.drawing;
  const want = (/** @type {number | null} */ floor) => () => {
    session.wantedFloor = floor;
    session.onChange();
  };
  const each = floors.map((floor, at) => ({
    name: String(at),
    detail: `${Math.round(floor)} m`,
    title: `The floor at a height of ${metres(floor)}`,
    isOn: session.floor === floor,
    press: want(floor),
  }));
  byId("floors").hidden = floors.length < 2;
  toggles("floors", [{ name: "All", title: "Every floor", isOn: session.floor === null, press: want(null) }, ...each.reverse()]);
}

/** @param {number} scale Pixels in a metre. */
export function showScale(scale) {
  const power = 10 ** Math.floor(Math.log10(110 / scale));
  const length = [5, 2, 1].map((digit) => digit * power).find((it) => it * scale <= 110) ?? power;
  byId("scale").style.width = `${length * scale}px`;
  byId("scale").textContent = length >= 1000 ? `${length / 1000} km` : `${Number(length.toPrecision(1))} m`;
}
