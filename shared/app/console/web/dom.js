// Pages are built only from elements and text nodes, so data can never become markup.

/** @type {(child: Child) => (Node | string)[]} */
function shown(child) {
  if (Array.isArray(child)) return child.flatMap(shown);
  if (typeof child === 'number') return [String(child)];
  return child ? [child] : [];
}

/** @type {(element: HTMLElement | SVGElement, attributes: Attributes) => void} */
function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (!value && value !== 0) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === 'style') Object.assign(element.style, value);
    else if (name === 'class') element.classList.add(String(value));
    else element.setAttribute(name, value === true ? '' : String(value));
  }
}

/** @type {(first: Attributes | Child) => first is Attributes} */
const isAttributes = (first) => first?.constructor === Object;

/** @type {(element: HTMLElement | SVGElement, classes: string[], first: Attributes | Child, rest: Child[]) => void} */
function build(element, classes, first, rest) {
  if (classes.length) element.classList.add(...classes);
  if (isAttributes(first)) setAttributes(element, first);
  else element.append(...shown(first));
  element.append(...shown(rest));
}

/**
 * h('a.big', {href}, 'text', [more]) makes an element.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Attributes | Child} [first]
 * @param {...Child} rest
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag || 'div');
  build(element, classes, first, rest);
  return /** @type {ElementOf<Selector>} */ (element);
}

/** @type {(selector: string, first?: Attributes | Child, ...rest: Child[]) => SVGElement} */
export const svg = (selector, first, ...rest) => {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  build(element, classes, first, rest);
  return element;
};

/**
 * Replaces an element's content. For content that someone may be using, see redraw.
 * @type {<E extends Element>(element: E, ...children: Child[]) => E}
 */
export const fill = (element, ...children) => {
  element.replaceChildren(...shown(children));
  return element;
};

/** Finds an element of index.html. @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** A form's text under a name. @type {(form: FormData, name: string) => string} */
export const textOf = (form, name) => String(form.get(name) ?? '');
