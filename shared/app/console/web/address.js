// A page's state is in its address, so that a link, a reload and Back all lead to the same view.

/** query({a: 1, b: ''}) is '?a=1'. @param {Query} parameters */
export function query(parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}

/**
 * href(['jobs', 7], {tab: 'x'}) is the address of a page.
 * @type {(parts: (string | number)[], parameters?: Query) => string}
 */
export const href = (parts, parameters) => `#/${parts.map(encodeURIComponent).join('/')}${query(parameters)}`;

/** The address of the page that is open. */
export function current() {
  const [, path, search] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/) ?? [];
  const parameters = Object.fromEntries(new URLSearchParams(search));
  return { path, parameters };
}

/** The address of the open page, with some parameters changed. @param {Query} changes */
export function here(changes) {
  const { path, parameters } = current();
  return `#/${path}${query({ ...parameters, ...changes })}`;
}

/**
 * Notes in the address what the page already shows. It is not drawn again, nor added to Back.
 * @param {Query} changes
 */
export const remember = (changes) => history.replaceState(history.state, '', here(changes));

/** Shows the open page again, from fresh data. */
export const reload = () => dispatchEvent(new HashChangeEvent('hashchange'));

/** Opens a page. @param {string} address */
export function go(address) {
  if (address === location.hash) reload();
  else location.hash = address;
}
