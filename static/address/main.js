/** @import {Mount} from "../lib/messages.js" */
/** @import {Answer, Event} from "./messages.js" */
import { unpack } from "../lib/wire.js";
import { connect, follow } from "./follow.js";
import { showShare } from "./share.js";

/**
 * Mounted in the top bar with words, as Share, and again unseen at the end of the page.
 * @param {Mount<Answer, Event>} component
 */
export default function ({ data, parentElement, setTriggerValue }) {
  const { state, words } = unpack(data);
  connect((event) => setTriggerValue("event", event));
  follow(state);
  if (words) showShare(parentElement, words);
}
