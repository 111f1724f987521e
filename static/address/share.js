/** The Share button, and the panel that says what was copied. */
import { attach, el, setText } from "../lib/dom.js";
import { Popup } from "../lib/popup.js";
import { askForFile, currentLink } from "./follow.js";

/** @type {Record<string, string>} */
let words = {};

const label = el("span.label");
const button = el("button.share", { type: "button", onclick: share }, el("span.icon"), label);
const title = el("h2", { role: "status" });
const field = el("input", { type: "text", readonly: true, onfocus: () => field.select() });
const note = el("p.soft");
const save = el("button.primary", { type: "button", onclick: askForFile });
const panel = el("div.panel", { "data-testid": "share" }, title, field, note, save);
const root = el("div", {}, button, panel);
const popup = new Popup(button, panel);

/**
 * @param {ShadowRoot} parent
 * @param {Record<string, string>} labels
 */
export function showShare(parent, labels) {
  words = labels;
  setText(label, words.share);
  setText(save, words.file);
  field.setAttribute("aria-label", words.link);
  attach(parent, root, [new URL("share.css", import.meta.url)]);
}

async function share() {
  const { url, caveat } = currentLink();
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  field.value = url;
  setText(title, words.copy);
  setText(note, [caveat || words.holds, local ? words.local : ""].join("\n").trim());
  save.hidden = !caveat;
  const { bottom, right } = button.getBoundingClientRect();
  panel.style.top = `${bottom + 6}px`;
  panel.style.setProperty("--right", `${right}px`);
  popup.open();
  field.focus();
  field.setSelectionRange(0, url.length, "backward");
  field.scrollLeft = 0;
  if (await copy(url)) setText(title, words.copied);
}

/**
 * On plain http there is no `navigator.clipboard`, but the selected field can be copied.
 * @param {string} url
 */
async function copy(url) {
  try {
    await navigator.clipboard.writeText(url);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}
