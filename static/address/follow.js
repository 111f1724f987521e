/** Make the address bar show the experiment, without adding to the browser's history. */
export function follow({ query, lang }) {
  document.documentElement.lang = lang === "zh" ? "zh-Hans" : lang;
  const search = query && `?${query}`;
  if (search !== location.search) history.replaceState(history.state, "", location.pathname + search);
}
