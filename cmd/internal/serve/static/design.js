// A design's page. Its controls say what they do in attributes, and this file knows nothing else of them:
//   data-op, data-address   an action for the server, with the control's value
//   data-view               the key of the view that the control's value sets
//   data-show               keys of the view to set, as JSON; data-then is the id to move to afterwards
//   data-key                a value on the sheet, to explain
//   data-goto               the id of a control to move to
//   data-do                 one of the commands below

import { markChanges } from "./changes.js";
import { follow } from "./live.js";
import { isBox, morph, parse } from "./morph.js";
import "./print.js";
import { search, showReport, stopSearch } from "./search.js";
import { Session } from "./session.js";

/** @import { Action, Reply } from "./session.js" */

const bench = /** @type {HTMLElement} */ (document.getElementById("bench"));
const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

const session = new Session(JSON.parse(bench.dataset.draft ?? ""), {
  replied,
  failed: (message) => say(message, true),
  busy: (busy) => bench.setAttribute("aria-busy", String(busy)),
});

const whenIdle = async () => session.working;

/** @param {unknown} error */
const sayFailure = (error) => say(String(error), true);

/** @type {Record<string, () => unknown>} */
const commands = {
  undo: () => session.send({ op: "undo" }),
  redo: () => session.send({ op: "redo" }),
  save: () => session.send(session.draft.stored ? { op: "save" } : { show: { dialog: "save" } }),
  print: () => window.print(),
  search: () => whenIdle().then(() => search(session.draft)).catch(sayFailure),
  stop: () => stopSearch().catch(sayFailure),
};

/** What the replies that were not drawn, since more were on their way, still have to tell. */
let pending = { newStep: false, newRules: false, overwrite: false, focus: "" };
/** @type {Element | null} */
let dialogOpener = null;
let noticeTimer = 0;

/**
 * @param {Reply} reply
 * @param {Action} action
 * @param {boolean} newStep
 */
function replied(reply, action, newStep) {
  if (reply.notice) say(reply.notice, reply.failed);
  if (reply.copy) void copy(reply.copy);
  pending = {
    newStep: pending.newStep || newStep,
    newRules: pending.newRules || reply.version !== document.body.dataset.version,
    overwrite: !action.typed && (pending.overwrite || newStep || action.op === "undo"),
    focus: reply.focus || action.focus || pending.focus,
  };
  document.body.dataset.version = reply.version;
  if (session.waiting.length > 0) return;

  const active = document.activeElement;
  const hadDialog = bench.querySelector("dialog");
  morph(bench, parse(reply.html), pending.overwrite ? null : active);
  markChanges(pending.newStep, pending.newRules);
  if (!document.getElementById("found")?.hasChildNodes()) showReport();
  const dialog = bench.querySelector("dialog");
  if (dialog && !dialog.open) {
    dialogOpener = active;
    dialog.showModal();
    if (isBox(document.activeElement)) document.activeElement.select();
  } else if (dialog && !dialog.contains(document.activeElement)) {
    moveTo(dialog.querySelector("[autofocus]"));
  } else if (hadDialog && !dialog && dialogOpener instanceof HTMLElement) {
    dialogOpener.focus();
  }
  moveTo(document.getElementById(pending.focus));
  pending = { newStep: false, newRules: false, overwrite: false, focus: "" };
  showState();
}

function showState() {
  const { draft, past, future } = session;
  document.getElementById("undo")?.setAttribute("aria-disabled", String(past.length === 0));
  document.getElementById("redo")?.setAttribute("aria-disabled", String(future.length === 0));
  document.title = `${draft.text === draft.saved ? "" : "• "}${document.getElementById("name")?.getAttribute("value")} · rules`;
  const query = "?" + new URLSearchParams({ file: draft.file });
  if (draft.stored && location.search !== query) history.replaceState(null, "", query);
}

/**
 * Focuses an element or else the first control in it that is likely to be wanted, and unfolds what hides it.
 * @param {Element | null} element
 */
function moveTo(element) {
  const control = element?.matches("input, select, button, [tabindex]")
    ? element
    : (element?.querySelector(".missing :is(input, select, button)") ?? element?.querySelector(".field :is(input, select, button)") ?? element?.querySelector("input, button"));
  if (!(control instanceof HTMLElement)) return;
  for (let fold = control.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  control.focus();
  if (isBox(control)) control.select();
}

/**
 * @param {string} message
 * @param {boolean} failed
 */
function say(message, failed) {
  notice.textContent = message;
  notice.className = failed ? "failed" : "";
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.textContent = ""), failed ? 8000 : 2500);
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    say("Copied the sheet as Markdown", false);
  } catch {
    session.send({ show: { dialog: "markdown" } });
  }
}

/**
 * @param {HTMLElement} control
 * @param {string} value
 * @returns {Action}
 */
function actionOf({ dataset }, value) {
  const show = { ...JSON.parse(dataset.show ?? "{}"), ...(dataset.view && { [dataset.view]: value }) };
  return { op: dataset.op, address: dataset.address, value, show, focus: dataset.then };
}

const closeDialog = () => session.send({ show: { dialog: "" } });

/** @param {HTMLElement} value */
const explain = ({ dataset }) => session.send({ show: { dialog: "explain", explain: dataset.key ?? "", path: "", source: "" } });

/**
 * @param {Element} element
 * @param {MouseEvent} click
 */
function isUnder(element, { x, y }) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

bench.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLElement) || !(target.dataset.op ?? target.dataset.view)) return;
  if (target instanceof HTMLInputElement && target.type === "checkbox") {
    session.send(actionOf(target, target.checked ? "yes" : "no"));
  } else if (target instanceof HTMLSelectElement || isBox(target)) {
    session.send({ ...actionOf(target, target.value), typed: isBox(target) });
  }
});

bench.addEventListener("focusin", async () => {
  await whenIdle();
  session.typingIn = "";
});

bench.addEventListener("click", (event) => {
  const { target } = event;
  if (target instanceof HTMLDialogElement && !isUnder(target, event)) {
    // The sheet stays in sight beside an explanation, so a click on another value should explain that.
    const value = target.id === "explanation" && [...bench.querySelectorAll("[data-key]")].find((other) => isUnder(other, event));
    if (value instanceof HTMLElement) explain(value);
    else closeDialog();
  }
  if (target instanceof SVGElement && target.dataset.index) moveTo(document.getElementById(`candidate-${target.dataset.index}`));
  const button = target instanceof Element && (target.closest("button") ?? target.closest(".chooser tbody tr")?.querySelector("button"));
  if (!button) return;
  const { dataset } = button;
  if (dataset.do) commands[dataset.do]();
  else if (dataset.key) explain(button);
  else if (dataset.goto) session.send({ show: { dialog: "", left: "design", side: "left" }, focus: dataset.goto });
  else if (dataset.op ?? dataset.show) session.send(actionOf(button, button.value));
});

bench.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement && event.target.dataset.op) {
    session.send(actionOf(event.target, String(new FormData(event.target).get("value"))));
  }
});

bench.addEventListener("close", closeDialog, true);

document.addEventListener("keydown", (event) => {
  const { target } = event;
  const key = event.key?.toLowerCase(); // a browser's autofill sends none
  const step = { arrowup: 1, arrowdown: -1 }[key];
  if (event.ctrlKey || event.metaKey) {
    // A box that is no part of the design keeps the browser's own undo.
    const editsDesign = !isBox(target) || target.dataset.op;
    const command = key === "s" ? "save" : editsDesign && { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
    if (!command || event.altKey) return;
    commands[command]();
  } else if (target instanceof HTMLElement && target.closest(".chooser")) {
    if (key === "escape") closeDialog(); // else the first press only empties the search
    else if (step) moveInPicker(target, -step);
    else if (key === "enter" && isBox(target)) void pickFirst();
    else return;
  } else if (!(step && target instanceof HTMLInputElement && "steps" in target.dataset && stepNumber(target, step * (event.shiftKey ? 10 : 1)))) {
    return;
  }
  event.preventDefault();
});

/** @returns {HTMLElement[]} */
const pickerStops = () => [.../** @type {NodeListOf<HTMLElement>} */ (bench.querySelectorAll(".chooser input, .chooser tbody button"))];

/**
 * @param {HTMLElement} from
 * @param {number} by
 */
function moveInPicker(from, by) {
  const stops = pickerStops();
  stops[stops.indexOf(from) + by]?.focus();
}

async function pickFirst() {
  await whenIdle();
  pickerStops()[1]?.click();
}

/**
 * Adds to the number in a box, and reports whether it held one.
 * @param {HTMLInputElement} box
 * @param {number} by
 */
function stepNumber(box, by) {
  const number = Number((box.value || box.placeholder).replaceAll(",", ""));
  if (Number.isNaN(number)) return false;
  box.value = String(Number((number + by).toPrecision(15)));
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return true;
}

window.addEventListener("beforeunload", (event) => {
  if (session.draft.text !== session.draft.saved) event.preventDefault();
});

showState();
bench.setAttribute("aria-busy", "false");
follow(() => session.send({}));
