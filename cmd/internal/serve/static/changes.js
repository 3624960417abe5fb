// Marks the values on the sheet that the last edit, or the last change to the rules, has moved.

/** @returns {NodeListOf<HTMLElement>} */
const values = () => document.querySelectorAll("[data-key]");

const read = () => new Map([...values()].map((value) => [value.dataset.key, value.textContent]));

let baseline = read();
let shown = baseline;

/**
 * @param {boolean} newStep the design has changed, by more than another keystroke in the same box
 * @param {boolean} newRules the files have changed
 */
export function markChanges(newStep, newRules) {
  const now = read();
  const moved = now.size !== shown.size || [...now].some(([key, text]) => shown.get(key) !== text);
  if (newStep || (newRules && moved)) baseline = shown;
  shown = now;
  for (const value of values()) {
    const was = baseline.get(value.dataset.key);
    const changed = was !== value.textContent && baseline.size > 0;
    value.classList.toggle("changed", changed);
    if (changed && was && was !== "—") value.dataset.was = was;
  }
}
