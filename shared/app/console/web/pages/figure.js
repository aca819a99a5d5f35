// The records that one figure of data quality counts.
import { here, href } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { count } from '../format.js';
import { label, nameOf } from '../records.js';
import { heading, list, pager, panel, recordLink, tabs } from '../widgets.js';
import { untilCounted } from './counting.js';

/** @typedef {NonNullable<Arguments<'get', '/quality/records'>['figure']>} Figure */

const size = 50;

/** @type {(figure: Figure, field: string) => string} */
const titleOf = (figure, field) =>
  ({
    records: 'Live records',
    filled: `${label(field)}: filled`,
    missing: `${label(field)}: missing`,
    invalid: `${label(field)}: invalid`,
    resolved: 'Duplicates resolved',
    shared_npi: 'Records that share an NPI',
    unresolved_parents: 'Unresolved parents',
  })[figure];

/** @type {Partial<Record<Figure, string>>} */
const meanings = {
  invalid: 'Placeholders, NPIs with a wrong check digit, and malformed email addresses.',
  resolved: 'Each source record that has joined another, beyond the first of its master record.',
  shared_npi: 'In order of NPI, so that each group is together.',
  unresolved_parents: 'Relationships that will appear once their parent has been loaded.',
};

/** @type {[Figure, string][]} */
const fieldFigures = [
  ['filled', 'Filled'],
  ['missing', 'Missing'],
  ['invalid', 'Invalid'],
];

/** @param {Visit} visit */
export async function figurePage({ parameters, signal }) {
  const { object = 'hcp', source, field = '' } = parameters;
  const figure = /** @type {Figure} */ (parameters.figure ?? 'records');
  const offset = Number(parameters.offset ?? 0);
  const wanted = { object, source, field, figure, offset, limit: size };
  const page = await untilCounted(() => get('/quality/records', wanted, signal));
  const items = page.items ?? [];

  /** @type {Column<Api['DataqualityCounted']>[]} */
  const columns = [
    ['Record', ({ record }) => [h('b', recordLink(record.vid, nameOf(record))), h('small.mono', record.vid)]],
  ];
  if (items.some((item) => item.value)) {
    const title = figure === 'unresolved_parents' ? 'Waits for' : label(field);
    columns.push([title, (item) => (figure === 'invalid' ? h('mark', item.value) : item.value)]);
  }
  if (field !== 'npi_num__v' && items.some((item) => item.record.npi)) columns.push(['NPI', (item) => item.record.npi]);
  columns.push(
    ['Place', ({ record }) => [record.place, record.country].filter(Boolean).join(', ')],
    ['Key', ({ key, record }) => h('span.mono', key ?? record.keys?.[0])],
  );
  return [
    h('a.back', { href: href(['quality'], { object, source, field }) }, '← Data quality'),
    heading(titleOf(figure, field), {
      below: [`${label(object)}, ${source ? `as ${source} has them` : 'master values'}. `, meanings[figure]],
      actions:
        field &&
        tabs(
          'Figures',
          fieldFigures.map(([name, text]) => [text, here({ figure: name, offset: 0 }), name === figure]),
        ),
    }),
    panel(`${count(page.total)} in all`, [
      list(columns, items, 'There are none.'),
      pager({ offset, size, total: page.total, shown: items.length }, (next) => here({ offset: next })),
    ]),
  ];
}
