import { unpack } from "../lib/wire.js";
import { follow } from "./follow.js";

export default function ({ data }) {
  follow(unpack(data));
}
