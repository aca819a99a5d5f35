import { go, href } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { nameOf, objectLabel, stateBadge } from '../records.js';
import { empty, heading, pager, panel, recordLink, table } from '../widgets.js';

const size = 25;

/** @type {(text: string, offset: number, signal: AbortSignal) => Promise<Child>} */
async function results(text, offset, signal) {
  const { records, total } = await get('/records', { text, offset, limit: size }, signal);
  return panel(plural(total, 'record'), [
    table(
      [
        ['Name', (r) => [h('b', recordLink(r.vid, nameOf(r))), h('small.mono', r.vid)]],
        ['Object', (r) => objectLabel(r.object)],
        ['NPI', (r) => r.npi],
        ['Place', (r) => [r.place, r.country].filter(Boolean).join(', ')],
        ['Keys', (r) => r.keys?.map((key) => h('.mono', key))],
        ['State', stateBadge],
      ],
      records,
      'No record fits. Try fewer words, or only their starts.',
    ),
    pager({ offset, size, total, shown: records?.length ?? 0 }, (next) => href(['records'], { text, offset: next })),
  ]);
}

/** @param {Visit} visit */
export async function searchPage({ parameters: { text, offset = '0' }, signal }) {
  const input = h('input', {
    type: 'search',
    value: text,
    required: true,
    autofocus: true,
    'aria-label': 'Search',
    placeholder: 'Name, NPI, VID or key',
  });
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(href(['records'], { text: input.value.trim() }));
  };
  return [
    heading('Records'),
    h('form.search', { role: 'search', onsubmit }, input, h('button.primary', 'Search')),
    text
      ? await results(text, Number(offset), signal)
      : empty('Search finds a record by the name that any source has for it, in any order of words.'),
  ];
}
