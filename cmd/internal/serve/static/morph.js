// Changes the page to match new HTML while keeping its elements, so that the focus,
// the caret, scroll positions and open folds all stay as they are.

/**
 * @param {Element} target
 * @param {ParentNode} wanted whose children are used up
 * @param {Element | null} typingIn a box whose text is the user's, and is left alone
 */
export function morph(target, wanted, typingIn) {
  const byID = new Map([...target.children].filter((child) => child.id).map((child) => [child.id, child]));
  const wantedIDs = new Set([...wanted.children].map((child) => child.id));
  for (const [id, child] of byID) {
    if (!wantedIDs.has(id)) child.remove();
  }
  let next = target.firstChild;
  for (const node of [...wanted.childNodes]) {
    const match = idOf(node) ? byID.get(idOf(node)) : next;
    if (!match || match.nodeName !== node.nodeName || idOf(match) !== idOf(node)) {
      target.insertBefore(node, next);
      continue;
    }
    // Moving an element would take the focus from it, so what stands in its way goes instead.
    while (next && next !== match && next.compareDocumentPosition(match) & Node.DOCUMENT_POSITION_FOLLOWING) {
      next = removeAndAdvance(next);
    }
    if (next === match) next = match.nextSibling;
    else target.insertBefore(match, next);
    update(match, node, typingIn);
  }
  while (next) next = removeAndAdvance(next);
}

/** @param {Node} node */
function idOf(node) {
  return node instanceof Element ? node.id : "";
}

/** @param {ChildNode} node */
function removeAndAdvance(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 * @param {Element | null} typingIn
 */
function update(old, fresh, typingIn) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-keep")) return;
  const value = "value" in fresh ? String(fresh.value) : "";
  if (!old.isEqualNode(fresh) || old.querySelector("input, select, textarea")) {
    copyAttributes(old, fresh);
    morph(old, fresh, typingIn);
  }
  if (old instanceof HTMLInputElement && old.type === "checkbox") {
    old.checked = fresh.hasAttribute("checked");
  } else if (old instanceof HTMLSelectElement || (isBox(old) && old !== typingIn)) {
    if (old.value !== value) old.value = value;
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/**
 * Reports whether an element is one that text is typed into.
 * @param {unknown} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
export function isBox(element) {
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && element.type !== "checkbox");
}

/** @param {string} html from the server's templates, which escape all text */
export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}
