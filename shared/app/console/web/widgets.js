import { href } from './address.js';
import { download, isAborted, isPassing } from './api.js';
import { isAtLeast } from './caller.js';
import { byId, h } from './dom.js';
import { baseName, count, dateTime, fromNow, messageOf } from './format.js';

/** @type {(tone: string, text?: Child) => HTMLElement} */
export const badge = (tone, text = tone) => h('span.badge', { class: tone }, text);

/** @param {...Child} text */
export const muted = (...text) => h('span.muted', text);

/** Text that only a screen reader gives. @param {...Child} text */
export const unseen = (...text) => h('span.unseen', text);

/** @param {...Child} text */
export const empty = (...text) => h('p.empty', text);

/** @type {(tone: string, ...text: Child[]) => HTMLElement} */
export const notice = (tone, ...text) => h('.notice', { class: tone, role: tone === 'failed' && 'alert' }, text);

/** @param {string} [time] */
export const when = (time) => time && h('time', { datetime: time, title: dateTime(time) }, fromNow(time));

/** @type {(id: number, text?: Child) => Child} */
export const jobLink = (id, text = `Job ${id}`) =>
  isAtLeast('admin') ? h('a', { href: href(['jobs', id]) }, text) : text;

/** @type {(vid: string, text?: Child) => HTMLAnchorElement} */
export const recordLink = (vid, text = vid) => h('a', { href: href(['records', vid]) }, text);

/** Its code finds it after a rename. @type {(name: string, code?: string) => HTMLElement} */
export const subscriptionLink = (name, code) => h('a', { href: href(['subscriptions', name], { code }) }, name);

/** The hub's advice, with the commands that it quotes set as code. @param {string} text */
export const withCode = (text) => text.split('`').map((part, i) => (i % 2 ? h('code', part) : part));

/** Says that something is under way. @param {...Child} text */
export const working = (...text) => h('p.empty.working', { role: 'status' }, text);

/** @type {Record<string, {text: string, tone: string}>} */
export const adviceWords = {
  ACT: { text: 'match', tone: 'ok' },
  ASK: { text: 'possible', tone: 'warning' },
  Unmatched: { text: 'unmatched', tone: 'plain' },
  Rejected: { text: 'rejected', tone: 'failed' },
};

/** @param {string} advice */
export const adviceBadge = (advice) => badge(adviceWords[advice].tone, adviceWords[advice].text);

/** @type {(title: string, parts?: {beside?: Child, below?: Child, actions?: Child}) => HTMLElement} */
export const heading = (title, { beside, below, actions } = {}) => {
  document.title = `${title} · Tributary`;
  return h(
    'header.heading',
    h('div', h('h1', h('span', title), beside), below && h('p.muted', below)),
    h('.actions', actions),
  );
};

/** @type {(title: Child, body: Child, actions?: Child) => HTMLElement} */
export const panel = (title, body, actions) =>
  h('section.panel', title && h('header', h('h2', title), h('.actions', actions)), body);

/** @type {(title: string, text: string) => Child} */
export const deadEnd = (title, text) => [
  heading(title),
  panel(null, empty(text, ' ', h('a', { href: '#/' }, 'Go to the first page'))),
];

/** @param {string} role */
export const needsRole = (role) => deadEnd('Not for your role', `This page needs the role ${role}.`);

/**
 * A figure, which may lead to its page.
 * @type {(label: Child, value: Child, address?: string, tone?: string | false) => HTMLElement}
 */
export const tile = (label, value, address, tone) =>
  h(address ? 'a.tile' : '.tile', { href: address, class: tone }, h('strong', value), muted(label));

/** Pairs of label and value. Those with no value are left out. @param {[string, Child][]} pairs */
export const facts = (pairs) =>
  h(
    'dl.facts',
    pairs.map(([label, value]) => Boolean(value) && h('div', h('dt', label), h('dd', value))),
  );

/**
 * Links to a page's views, as [label, address, whether it is open].
 * @type {(label: string, views: [Child, string, boolean][]) => HTMLElement}
 */
export const tabs = (label, views) =>
  h(
    'nav.tabs',
    { 'aria-label': label },
    views.map(([text, address, open]) => h('a', { href: address, 'aria-current': open && 'page' }, text)),
  );

/** Content that may be wider than the window. The keyboard can scroll it. @param {Child} content */
export const scrolling = (content) => h('.scroll', { tabindex: 0 }, content);

/** @type {<Row>(columns: Column<Row>[], rows: Row[] | null | undefined, whenEmpty?: Child) => HTMLElement} */
export const table = (columns, rows, whenEmpty) => {
  if (!rows?.length) return empty(whenEmpty);
  const titles = columns.map(([title, , kind]) => (title ? h('th', { scope: 'col', class: kind }, title) : h('td')));
  /** @param {typeof rows[0]} row */
  const cells = (row) =>
    columns.map(([title, cell, kind]) =>
      h('td', { class: kind, 'data-title': typeof title === 'string' && title }, cell(row)),
    );
  const body = rows.map((row) => h('tr', cells(row)));
  return scrolling(h('table', h('thead', h('tr', titles)), h('tbody', body)));
};

/** A table that on a phone has a card for each row, headed by its first cell. @type {typeof table} */
export const list = (columns, rows, whenEmpty) => h('.list', table(columns, rows, whenEmpty));

/** @type {<Row>(title: string, value: (row: Row) => number | undefined) => Column<Row>} */
export const countColumn = (title, value) => [title, (row) => (value(row) ? count(value(row)) : muted('0')), 'number'];

/**
 * Links to the pages before and after.
 * @param {{offset: number, shown: number, size: number, total: number}} page
 * @param {(offset: number) => string} address
 */
export function pager({ offset, shown, size, total }, address) {
  if (!offset && shown >= total) return null;
  /** @type {(label: string, to: number) => Child} */
  const link = (label, to) => h('a.button', { href: address(to), 'data-key': label }, label);
  return h(
    'footer.pager',
    shown > 0 && muted(`${count(offset + 1)}–${count(offset + shown)} of ${count(total)}`),
    offset > 0 && link('Previous', Math.max(0, offset - size)),
    offset + shown < total && link('Next', offset + size),
  );
}

/** How long a toast stays, in milliseconds: a failure or an offer needs longer than news. */
const toastTimes = { news: 5000, offer: 15_000 };

/**
 * Shows a passing message. It stays while it is pointed at or has the focus.
 * @param {string} tone
 * @param {...Child} text
 */
export function toast(tone, ...text) {
  const element = h('.toast', { class: tone }, text);
  element.addEventListener('click', () => element.remove());
  const time = tone === 'failed' || element.querySelector('button') ? toastTimes.offer : toastTimes.news;
  function expire() {
    if (element.matches(':hover, :focus-within')) setTimeout(expire, toastTimes.news);
    else element.remove();
  }
  byId('toasts').append(element);
  setTimeout(expire, time);
  return element;
}

/** Runs an action, and reports its failure, with a retry if that may help. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (isAborted(error)) return;
    toast('failed', messageOf(error), isPassing(error) && [' ', button('Try again', action, 'link')]);
  }
}

/**
 * A button that runs its action once at a time, and reports its failure. Disabling it would take its focus.
 * @type {(label: Child, action: () => unknown, kind?: string) => HTMLButtonElement}
 */
export function button(label, action, kind) {
  const element = h('button', { type: 'button', class: kind, onclick }, label);
  async function onclick() {
    if (element.ariaDisabled) return;
    element.ariaDisabled = 'true';
    await attempt(action);
    element.ariaDisabled = null;
  }
  return element;
}

/**
 * Says why something could not be shown, and offers to try again.
 * @type {(error: unknown, retry: () => unknown) => Child}
 */
export function failure(error, retry) {
  return h('.notice.failed.offer', { role: 'alert' }, h('span', messageOf(error)), button('Try again', retry));
}

/** @type {(key: string, label?: Child) => HTMLElement} */
export const fileLink = (key, label = baseName(key)) =>
  button(label, () => download(baseName(key), '/files/content', { key }), 'link');
