// The pages that are made from their address alone. They follow the files, and their forms apply as they are filled in.

import { follow, showOffline } from "./live.js";
import { morph, parse } from "./morph.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let latest = 0;

async function refresh() {
  const mine = ++latest;
  main.ariaBusy = "true";
  try {
    const html = await (await fetch(location.href)).text();
    const fresh = parse(html).querySelector("main");
    if (mine === latest && fresh) morph(main, fresh, document.activeElement);
  } catch {
    showOffline(true);
  }
  if (mine === latest) main.ariaBusy = "false";
}

/** @param {string} address */
function stayAndShow(address) {
  history.replaceState(null, "", address);
  void refresh();
}

main.addEventListener("input", ({ target }) => {
  const form = target instanceof Element && target.closest("form");
  if (form) stayAndShow("?" + new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)])));
});

main.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-stay]");
  if (link instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    stayAndShow(link.href);
  }
});

follow(refresh);
