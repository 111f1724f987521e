/** What does not fit in the address. Storage may be full or forbidden; the page works without. */

const WORK = "nn-playground:kept:";
const TABLE = "nn-playground:table";
const MOST = 12; // visits whose work is remembered

/**
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

/** @typedef {{overflow: string, notes: string, tableName: string}} Work */

/**
 * @param {string} key
 * @returns {Partial<Work & {time: number}> | null}
 */
const read = (key) => attempt(() => JSON.parse(localStorage.getItem(key) ?? "null"));

/**
 * Drop the oldest visits' work, leaving `count`.
 * @param {number} count
 */
function prune(count) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(WORK));
  const aged = keys.map((key) => ({ key, time: read(key)?.time ?? 0 }));
  for (const { key } of aged.sort((a, b) => b.time - a.time).slice(count)) {
    localStorage.removeItem(key);
  }
}

/**
 * @param {string} visit
 * @param {Work} work
 * @returns {boolean} whether it is stored
 */
export function keepWork(visit, work) {
  /** @param {number} [others] how many other visits may keep theirs */
  const write = (others) => {
    if (others !== undefined) prune(others);
    localStorage.setItem(WORK + visit, JSON.stringify({ ...work, time: Date.now() }));
    return true;
  };
  const first = () => write(localStorage.getItem(WORK + visit) ? undefined : MOST - 1);
  return Boolean(attempt(first) ?? attempt(() => write(1)));
}

/**
 * Uploaded rows last only as long as the tab, since classroom computers are shared.
 * @param {string} name
 * @param {string} text
 */
export function keepTable(name, text) {
  attempt(() => sessionStorage.removeItem(TABLE));
  if (name) attempt(() => sessionStorage.setItem(TABLE, `${name}\n${text}`));
}

/**
 * @param {string} visit
 * @returns {{overflow: string, notes: string, table: string}} all empty in another browser
 */
export function keptWork(visit) {
  const { overflow = "", notes = "", tableName = "" } = read(WORK + visit) ?? {};
  const stored = attempt(() => sessionStorage.getItem(TABLE)) ?? "";
  const ours = tableName && stored.startsWith(`${tableName}\n`);
  return { overflow, notes, table: ours ? stored.slice(tableName.length + 1) : "" };
}
