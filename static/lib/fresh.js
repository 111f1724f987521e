/** After an upgrade, replaces the browser's cached copies of our files. Its query is the version. */

const KEY = `nn-playground files ${new URL("..", import.meta.url).pathname}`;
const { search: version } = new URL(import.meta.url);

try {
  const known = JSON.parse(localStorage.getItem(KEY)) ?? { version, files: [] };
  if (known.version !== version) {
    await Promise.allSettled(known.files.map((file) => fetch(file, { cache: "reload" })));
  }
  const files = new Set(known.files);
  const folder = new URL("..", import.meta.url).href;
  new PerformanceObserver((entries) => {
    const ours = entries.getEntries().filter(({ name }) => name.startsWith(folder));
    for (const { name } of ours) files.add(name.split("?")[0]);
    if (ours.length) localStorage.setItem(KEY, JSON.stringify({ version, files: [...files] }));
  }).observe({ type: "resource", buffered: true });
} catch {
  // Storage is switched off. The files still load, under the browser's own caching rules.
}
