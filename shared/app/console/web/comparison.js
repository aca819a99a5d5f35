// Two records side by side.
import { h } from './dom.js';
import { alike, keysOf, label, nameLink } from './records.js';
import { badge, muted, unseen } from './widgets.js';

/** Marks what lies between the start and the end that text shares with other. */
function marked(/** @type {string} */ text, /** @type {string} */ other) {
  const [a, b] = [[...text], [...other]];
  let [start, end] = [0, 0];
  while (start < Math.min(a.length, b.length) && alike(a[start], b[start])) start++;
  while (end < Math.min(a.length, b.length) - start && alike(a[a.length - 1 - end], b[b.length - 1 - end])) end++;
  const middle = a.slice(start, a.length - end).join('');
  return [a.slice(0, start).join(''), middle && h('mark', middle), a.slice(a.length - end).join('')];
}

/** @param {Api['StewardPairedField']} field */
function fieldRow({ name, values, same }) {
  const [a, b] = values ?? [];
  const differs = Boolean(a && b) && !same && !alike(a, b);
  /** @type {(text: string, other: string) => Child} */
  const cell = (text, other) => h('td', differs ? marked(text, other) : text || muted('–'));
  return h(
    'tr',
    h('th', { scope: 'row', title: name }, label(name)),
    cell(a, b),
    cell(b, a),
    h('td.verdict', a && b && (differs ? badge('warning', 'differs') : badge('ok', 'same'))),
  );
}

/** @param {Api['StewardSection']} section */
function sectionTitle({ object, same, fields }) {
  const inBoth = [0, 1].every((side) => fields?.some(({ values }) => values?.[side]));
  const verdict = same ? badge('ok', 'the same one') : badge('plain', inBoth ? 'not the same one' : 'one record only');
  return h('tr.section', h('th', { colspan: 4, scope: 'rowgroup' }, label(object), ' ', verdict));
}

/**
 * @param {Api['StewardPair']} pair
 * @param {Child[]} titles One for each record.
 */
export function sideBySide({ sections }, titles) {
  const columns = ['Field', ...titles, unseen('Verdict')].map((title) => h('th', { scope: 'col' }, title));
  const bodies = sections?.map((section, i) =>
    h('tbody', i > 0 && sectionTitle(section), section.fields?.map(fieldRow)),
  );
  return h('table.comparison', h('thead', h('tr', columns)), bodies);
}

/** A record's title in a comparison. @type {(record: Api['StewardSummary'], role?: string) => Child} */
export const sideTitle = (record, role) => [role && h('small', role), h('b', nameLink(record)), keysOf(record)];
