// Keeps someone's place while content is replaced: their focus, scrolling, typing and what they have unfolded.
import { fill } from './dom.js';

/**
 * @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control
 * @typedef {object} Mark What someone has done to one element.
 * @property {true} [focused]
 * @property {[number, number]} [caret]
 * @property {[number, number]} [scroll]
 * @property {boolean} [open]
 * @property {{drawn: string, typed: string}} [value]
 * @typedef {{scroll: [number, number], marks: Record<string, Mark>}} Place
 */

const usable = 'a, button, input, select, textarea, summary, details, [tabindex], .scroll, [data-key]';

/** What tells an element from its neighbours. Where its text changes, a page can give it a data-key. */
function signature(/** @type {HTMLElement} */ element) {
  const ticked = isTickBox(element) ? element.value : '';
  const named = ['data-key', 'name', 'aria-label', 'href'].map((name) => element.getAttribute(name)).find(Boolean);
  const titled = element.matches('details') ? element.firstElementChild : element;
  const text = element.matches('button, summary, details') ? titled?.textContent : element.classList[0];
  return `${element.tagName} ${named ?? text} ${ticked}`;
}

/** Names each usable element, so that its like can be found in new content. @param {Element} root */
function named(root) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(usable))].map((element) => {
    const name = signature(element);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return { name: `${name} ${seen.get(name)}`, element };
  });
}

/** @type {(element: Element) => element is HTMLInputElement & {type: 'checkbox' | 'radio'}} */
const isTickBox = (element) => element.matches('input[type=checkbox], input[type=radio]');

/** @type {(element: Element) => element is Control} */
const isControl = (element) => element.matches('input:not([type=password], [type=file]), textarea, select');

/** A control's value as it was drawn, and as it is now. @param {Control} control */
function valueOf(control) {
  if (control instanceof HTMLSelectElement) {
    const first = [...control.options].find((option) => option.defaultSelected) ?? control.options[0];
    return { drawn: first?.value ?? '', typed: control.value };
  }
  if (isTickBox(control)) return { drawn: String(control.defaultChecked), typed: String(control.checked) };
  return { drawn: control.defaultValue, typed: control.value };
}

/** @param {HTMLElement} element */
function markOf(element) {
  /** @type {Mark} */
  const mark = {};
  if (element === document.activeElement) mark.focused = true;
  if (element.scrollLeft || element.scrollTop) mark.scroll = [element.scrollLeft, element.scrollTop];
  if (element instanceof HTMLDetailsElement) mark.open = element.open;
  if (!isControl(element)) return mark;
  const value = valueOf(element);
  if (value.typed !== value.drawn) mark.value = value;
  if (mark.focused && 'selectionStart' in element && element.selectionStart !== null) {
    mark.caret = [element.selectionStart, element.selectionEnd ?? element.selectionStart];
  }
  return mark;
}

/** @type {(element: HTMLElement, mark: Mark) => void} */
function apply(element, { focused, caret, scroll, open, value }) {
  if (element instanceof HTMLDetailsElement && open !== undefined) element.open = open;
  // If the page now draws another value there, as after Back, that one is right.
  if (value && isControl(element) && valueOf(element).drawn === value.drawn) {
    if (isTickBox(element)) element.checked = value.typed === 'true';
    else element.value = value.typed;
  }
  if (focused) element.focus({ preventScroll: true });
  if (caret && isControl(element) && 'setSelectionRange' in element) element.setSelectionRange(...caret);
  if (scroll) element.scrollTo(...scroll);
}

/** @type {(root: Element) => Place} */
export function placeIn(root) {
  const marks = named(root).map(({ name, element }) => /** @type {const} */ ([name, markOf(element)]));
  return { scroll: [scrollX, scrollY], marks: Object.fromEntries(marks.filter(([, m]) => Object.keys(m).length)) };
}

/** @type {(root: Element, place: Place) => void} */
export function returnTo(root, { scroll, marks }) {
  for (const { name, element } of named(root)) {
    if (Object.hasOwn(marks, name)) apply(element, marks[name]);
  }
  scrollTo(...scroll);
}

/**
 * Replaces an element's content, and keeps the place of whoever is using it.
 * @type {<E extends Element>(element: E, ...children: Child[]) => E}
 */
export const redraw = (element, ...children) => {
  if (!element.isConnected) return fill(element, children);
  const place = placeIn(element);
  const hadFocus = element.contains(document.activeElement);
  returnTo(fill(element, children), place);
  // If what had the focus has gone, Tab should go on from here, and not from the top of the page.
  if (hadFocus && !element.contains(document.activeElement) && element instanceof HTMLElement) {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  return element;
};
