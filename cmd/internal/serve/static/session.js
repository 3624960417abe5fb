// A design's state in the page: its draft, the history of its text, and the actions on their way to the server.

import { showOffline } from "./live.js";

/**
 * @typedef {object} Draft see draft.go
 * @property {string} file
 * @property {boolean} stored
 * @property {string} saved
 * @property {string} text
 * @property {Record<string, string>} view
 * @property {Record<string, unknown>} refused
 *
 * @typedef {object} Action see actions.go
 * @property {string} [op] "undo" and "redo" are done here, and all others by the server
 * @property {string} [address]
 * @property {string} [value]
 * @property {Record<string, string>} [show] changes to the view
 * @property {boolean} [typed] a keystroke, which the next one in the same box supersedes
 * @property {string} [focus] the id of the element to move to afterwards
 *
 * @typedef {object} Reply see actions.go
 * @property {Draft} draft
 * @property {string} html
 * @property {string} version
 * @property {string} focus
 * @property {string} notice
 * @property {boolean} failed
 * @property {string} copy
 *
 * @typedef {object} Listener
 * @property {(reply: Reply, action: Action, newStep: boolean) => void} replied
 * @property {(message: string) => void} failed
 * @property {(busy: boolean) => void} busy
 */

export class Session {
  /** @type {string[]} */ past = [];
  /** @type {string[]} */ future = [];
  /** @type {Action[]} */ waiting = [];
  /** @type {Promise<void> | undefined} settles when all actions are done */ working;
  /** The box whose keystrokes so far make one step of undo. */ typingIn = "";

  /**
   * @param {Draft} draft
   * @param {Listener} listener
   */
  constructor(draft, listener) {
    this.draft = draft;
    this.listener = listener;
  }

  /**
   * Actions go one at a time, since each edits the text that the last one left.
   * @param {Action} action
   */
  send(action) {
    const last = this.waiting.at(-1);
    if (action.typed && last?.typed && boxOf(last) === boxOf(action)) this.waiting.pop();
    this.waiting.push(action);
    this.working ??= this.#work();
  }

  async #work() {
    this.listener.busy(true);
    for (let action; (action = this.waiting.shift()); ) {
      try {
        await this.#perform(action);
      } catch (error) {
        if (error instanceof TypeError) showOffline(true);
        this.listener.failed(error instanceof TypeError ? "That change did not reach the workbench." : String(error));
      }
    }
    this.working = undefined;
    this.listener.busy(false);
  }

  /** @param {Action} action */
  async #perform(action) {
    const draft = { ...this.draft, view: { ...this.draft.view, ...action.show } };
    const [from, to] = action.op === "undo" ? [this.past, this.future] : [this.future, this.past];
    const travels = action.op === "undo" || action.op === "redo";
    const onlyDropsRefusals = action.op === "undo" && Object.keys(draft.refused).length > 0 && !this.typingIn;
    if (travels) Object.assign(draft, { text: (!onlyDropsRefusals && from.at(-1)) || draft.text, refused: {} });

    const response = await post("/design", { draft, action: travels ? { op: "view" } : action });
    /** @type {Reply} */
    const reply = await response.json();

    const changed = reply.draft.text !== this.draft.text;
    const box = action.typed ? boxOf(action) : "";
    const newStep = changed && (!box || box !== this.typingIn);
    if (travels && changed) {
      from.pop();
      to.push(this.draft.text);
    } else if (newStep) {
      this.past.push(this.draft.text);
      this.future.length = 0;
    }
    if (changed) this.typingIn = box;
    this.draft = reply.draft;
    this.listener.replied(reply, action, newStep);
  }
}

/** @param {Action} action */
function boxOf(action) {
  return [action.op, action.address, ...Object.keys(action.show ?? {})].join("\n");
}

/**
 * @param {string} path
 * @param {unknown} body
 */
export async function post(path, body) {
  const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
