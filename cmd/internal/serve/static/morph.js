// Changes the page to match new HTML while keeping its elements, so that the focus,
// the caret, scroll positions and open folds all stay as they are.

/**
 * @param {Element} target
 * @param {ParentNode} wanted whose children are used up
 * @param {Element | null} typingIn a box whose text is the user's, and is left alone
 */
export function morph(target, wanted, typingIn) {
  morphChildren(target, wanted);
  for (const control of target.querySelectorAll("input, select, textarea")) {
    if (control !== typingIn || !isBox(control)) reset(control);
  }
}

/**
 * @param {Element} target
 * @param {ParentNode} wanted
 */
function morphChildren(target, wanted) {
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
    update(match, node);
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
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
  } else if (!old.hasAttribute("data-keep")) {
    copyAttributes(old, fresh);
    morphChildren(old, fresh);
  }
}

/**
 * Makes a control show what its HTML says, which it stops doing once the user has touched it.
 * @param {Element} control
 */
function reset(control) {
  if (isBox(control)) {
    if (control.value !== control.defaultValue) control.value = control.defaultValue;
  } else if (control instanceof HTMLInputElement) {
    control.checked = control.defaultChecked;
  } else if (control instanceof HTMLSelectElement && !control.selectedOptions[0]?.defaultSelected) {
    control.selectedIndex = Math.max([...control.options].findIndex((option) => option.defaultSelected), 0);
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
