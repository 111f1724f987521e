/** After an upgrade, replaces the browser's cached copies of our files. Its query is the version. */

const folder = new URL("..", import.meta.url);
const KEY = `nn-playground files ${folder.pathname}`;
const { search: version } = new URL(import.meta.url);

async function refresh() {
  /** @type {{version: string, files: string[]}} */
  const known = JSON.parse(localStorage.getItem(KEY) ?? "null") ?? { version, files: [] };
  if (known.version !== version) {
    // A copy is replaced only once the whole of the new one has been read.
    const refetch = async (/** @type {string} */ file) =>
      (await fetch(file, { cache: "reload" })).blob();
    await Promise.allSettled(known.files.map(refetch));
  }
  const files = new Set(known.files);
  new PerformanceObserver((entries) => {
    const ours = entries.getEntries().filter(({ name }) => name.startsWith(folder.href));
    for (const { name } of ours) files.add(name.split("?")[0]);
    if (ours.length) localStorage.setItem(KEY, JSON.stringify({ version, files: [...files] }));
  }).observe({ type: "resource", buffered: true });
}

/** Wait for this before importing any other file. */
export const refreshed = refresh().catch(() => {
  // Storage is switched off. The files still load, under the browser's own caching rules.
});
