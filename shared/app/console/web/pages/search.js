import { go, here, href } from '../address.js';
import { get } from '../api.js';
import { h, textOf } from '../dom.js';
import { plural } from '../format.js';
import { select } from '../forms.js';
import { keysOf, label, nameLink, stateBadge } from '../records.js';
import { empty, heading, list, pager, panel } from '../widgets.js';

const size = 25;

/** @type {(query: {text: string, object?: string}, offset: number, signal: AbortSignal) => Promise<Child>} */
async function results(query, offset, signal) {
  const { records, total } = await get('/records', { ...query, offset, limit: size }, signal);
  return panel(plural(total, 'record'), [
    list(
      [
        ['Name', (r) => [h('b', nameLink(r)), h('small.mono', r.vid)]],
        ['Object', (r) => label(r.object)],
        ['NPI', (r) => r.npi],
        ['Place', (r) => [r.place, r.country].filter(Boolean).join(', ')],
        ['Keys', keysOf],
        ['State', stateBadge],
      ],
      records,
      'No record fits. Try fewer words, or only their starts.',
    ),
    pager({ offset, size, total, shown: records?.length ?? 0 }, (next) => here({ offset: next })),
  ]);
}

/** @param {Visit} visit */
export async function searchPage({ parameters: { text, object, offset = '0' }, signal }) {
  const input = h('input', {
    type: 'search',
    name: 'text',
    value: text,
    required: true,
    autofocus: true,
    'aria-label': 'Search',
    placeholder: 'Name and town, NPI, email, phone, VID or key',
  });
  const objects = [
    ['', 'All records'],
    ['hcp', 'Doctors'],
    ['hco', 'Organisations'],
  ];
  const kinds = select({ name: 'object', 'aria-label': 'Kind of record' }, objects, object);
  const form = h('form.search', { role: 'search', onsubmit }, input, kinds, h('button.primary', 'Search'));
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const data = new FormData(form);
    go(href(['records'], { text: textOf(data, 'text').trim(), object: textOf(data, 'object') }));
  }
  return [
    heading('Records'),
    form,
    text
      ? await results({ text, object }, Number(offset), signal)
      : empty('Search finds a record by the name that any source has for it, in any order of words.'),
  ];
}
