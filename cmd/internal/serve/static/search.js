// Runs the optimizer. A search goes on beside the page's other actions, and its report outlasts a change of tab.

import { morph, parse } from "./morph.js";
import { post } from "./session.js";

let report = "";
let latest = 0;

/** Shows the last report, if its tab is open. */
export function showReport() {
  const place = document.getElementById("found");
  if (place) morph(place, parse(report), null);
}

/** @param {import("./session.js").Draft} draft */
export async function search(draft) {
  const mine = ++latest;
  const response = await post("/search", { draft });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; (chunk = (await reader?.read())?.value); ) {
    const lines = (rest + chunk).split("\n");
    rest = lines.pop() ?? "";
    if (lines.length > 0 && mine === latest) {
      report = JSON.parse(lines[lines.length - 1]);
      showReport();
    }
  }
}

/** Has the search that is running report the best so far. */
export function stopSearch() {
  return post("/search", { action: { op: "stop" } });
}
