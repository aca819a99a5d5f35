// Data quality at a glance. Each figure is a link to the records that it counts.
import { go, here, href } from '../address.js';
import { get } from '../api.js';
import { isAtLeast } from '../caller.js';
import { legend, splitTrack } from '../charts.js';
import { h } from '../dom.js';
import { count, dateTime, plural, share } from '../format.js';
import { field, select } from '../forms.js';
import { label } from '../records.js';
import { sparkline, trend } from '../trend.js';
import { empty, heading, list, muted, panel, table, tabs, unseen } from '../widgets.js';
import { untilCounted } from './counting.js';

/**
 * @typedef {Api['DataqualityReading']} Reading
 * @typedef {Api['DataqualityField']} Field
 * @typedef {{object: string, source?: string, field?: string}} Subject
 */

/** @type {(subject: Subject, figure: string) => string} */
const recordsOf = (subject, figure) => href(['quality', 'records'], { ...subject, figure });

/** @type {(part: number, whole: number) => number} */
const ratio = (part, whole) => (whole ? part / whole : 0);

/** @param {Reading} reading */
const completeness = (reading) => ratio(reading.filled, reading.possible);

/** @param {Reading} reading */
const validity = (reading) => 1 - ratio(reading.invalid, reading.filled);

/** @type {(history: Reading[], value: (reading: Reading) => number) => {time: string, value: number}[]} */
const samplesOf = (history, value) => history.map((reading) => ({ time: reading.time, value: value(reading) }));

/** @param {Api['DataqualityBacklog']} backlog */
const openTasks = ({ matches, splits }) => matches + splits;

/**
 * A count, over the line of its history.
 * @param {{title: string, now: number, address?: string, isFault?: boolean}} figure
 * @param {{time: string, value: number}[]} samples
 */
function trendTile({ title, now, address, isFault }, samples) {
  const high = Math.max(1, ...samples.map(({ value }) => value));
  const tone = isFault && now ? 'warning' : 'accent';
  return h(
    address ? 'a.tile' : '.tile',
    { href: address, class: tone },
    h('strong', count(now)),
    muted(title),
    samples.length > 0 && sparkline({ samples, format: count, low: 0, high }),
  );
}

/** @param {Api['DataqualityReport']} report @param {Subject} subject @param {Reading[]} history */
function tiles(report, { object, source }, history) {
  const { records, sources, duplicates } = report.objects[object];
  const unresolved = Object.entries(report.objects).filter(([, counts]) => counts.unresolved_parents);
  return h(
    '.tiles.trends',
    trendTile(
      {
        title: source ? `Keys of ${source}` : 'Live records',
        now: source ? sources[source].records : records,
        address: recordsOf({ object, source }, 'records'),
      },
      samplesOf(history, (r) => r.records),
    ),
    trendTile(
      { title: 'Duplicates resolved', now: duplicates.resolved, address: recordsOf({ object }, 'resolved') },
      samplesOf(history, (r) => r.duplicates.resolved),
    ),
    trendTile(
      {
        title: 'Share an NPI',
        now: duplicates.shared_npi,
        address: recordsOf({ object }, 'shared_npi'),
        isFault: true,
      },
      samplesOf(history, (r) => r.duplicates.shared_npi),
    ),
    trendTile(
      {
        title: 'Unresolved parents',
        now: unresolved.reduce((sum, [, counts]) => sum + counts.unresolved_parents, 0),
        address: recordsOf({ object: unresolved[0]?.[0] ?? 'parenthco' }, 'unresolved_parents'),
        isFault: true,
      },
      samplesOf(history, (r) => r.unresolved_parents),
    ),
    trendTile(
      {
        title: 'Suspects to review',
        now: openTasks(report.backlog),
        address: isAtLeast('steward') ? href(['suspects']) : '',
        isFault: true,
      },
      samplesOf(history, (r) => openTasks(r.backlog)),
    ),
  );
}

/** Round scales for shares, from the closest. Each runs up to 100%. */
const floors = [0.99, 0.98, 0.9, 0.8, 0.5, 0];

/** @param {string} title @param {{time: string, value: number}[]} samples @param {Child} detail */
function shareChart(title, samples, detail) {
  if (!samples.length) return panel(title, empty('There are no values to measure.'));
  const lowest = Math.min(...samples.map(({ value }) => value));
  const low = floors.find((floor) => floor < lowest) ?? 0;
  return panel(title, [
    h('.headline', h('strong', share(samples[samples.length - 1].value)), muted(detail)),
    trend({ samples, format: share, low, high: 1 }),
  ]);
}

/** @param {Subject} subject @param {Reading[]} history */
function shareCharts(subject, history) {
  const now = history.at(-1);
  if (!now) return null;
  /** @type {(n: number, figure: string) => Child} */
  const values = (n, figure) => {
    const text = `${count(n)} ${figure}`;
    return subject.field ? h('a', { href: recordsOf(subject, figure) }, text) : text;
  };
  return h(
    '.pair',
    shareChart(
      'Completeness',
      samplesOf(
        history.filter((r) => r.possible),
        completeness,
      ),
      [values(now.possible - now.filled, 'missing'), ` of ${plural(now.possible, 'value')}`],
    ),
    shareChart(
      'Validity',
      samplesOf(
        history.filter((r) => r.filled),
        validity,
      ),
      [values(now.invalid, 'invalid'), ` of ${plural(now.filled, 'value')}`],
    ),
  );
}

/** @type {[string, string, string][]} */
const valueParts = [
  ['valid', 'Valid', 'accent'],
  ['invalid', 'Invalid', 'failed'],
  ['missing', 'Missing', 'faint'],
];

/** @param {Subject} subject @param {Api['DataqualityCounts']} counts @param {string[]} inUse */
function byField(subject, { records, fields }, inUse) {
  /** @type {(f: Field, figure: string, n: number, text?: string) => Child} */
  const link = (f, figure, n, text = count(n)) =>
    n
      ? h(
          'a',
          { href: recordsOf({ ...subject, field: f.field }, figure), class: figure === 'invalid' && 'wrong' },
          text,
          unseen(` ${figure}: ${label(f.field)}`),
        )
      : muted(text);
  /** @param {Field} f */
  const parts = (f) => ({ valid: f.filled - f.invalid, invalid: f.invalid, missing: records - f.filled });
  /** @param {Field} f */
  const name = (f) =>
    h(
      'a',
      { href: here({ field: f.field }), title: f.field, 'aria-current': f.field === subject.field && 'true' },
      label(f.field),
    );
  const rows = fields?.filter((f) => inUse.includes(f.field));
  return panel(
    `By field${subject.source ? `, in ${subject.source}` : ''}`,
    h(
      '.by-field',
      list(
        [
          ['Field', name],
          ['', (f) => splitTrack(parts(f), valueParts), 'bar'],
          ['Filled', (f) => link(f, 'filled', f.filled, share(ratio(f.filled, records))), 'number'],
          ['Missing', (f) => link(f, 'missing', records - f.filled), 'number'],
          ['Invalid', (f) => link(f, 'invalid', f.invalid), 'number'],
        ],
        rows,
        'No record has any value.',
      ),
    ),
    legend(valueParts),
  );
}

/** @param {string} object @param {Record<string, Api['DataqualityCounts']>} sources @param {string[]} inUse */
function bySource(object, sources, inUse) {
  /** @type {(source: string, name: string) => Child} */
  function cell(source, name) {
    const { records, fields } = sources[source];
    const { filled = 0, invalid = 0 } = fields?.find((f) => f.field === name) ?? {};
    const subject = { object, source, field: name };
    const where = unseen(`: ${label(name)} in ${source}`);
    const heat = h(
      'a.heat',
      { href: recordsOf(subject, filled < records ? 'missing' : 'filled') },
      share(filled / records),
      where,
    );
    heat.style.setProperty('--share', String(filled / records));
    return [
      heat,
      invalid > 0 && h('a.wrong', { href: recordsOf(subject, 'invalid') }, `${count(invalid)} invalid`, where),
    ];
  }
  /** @type {Column<string>[]} */
  const columns = Object.keys(sources).map((source) => [
    [h('a', { href: here({ source }) }, source), h('small', plural(sources[source].records, 'key'))],
    (name) => cell(source, name),
    'source',
  ]);
  return (
    columns.length > 0 && panel('Filled, by source', h('.by-source', table([['Field', label], ...columns], inUse)))
  );
}

/** The charts' figures, for those who cannot see them or want them exactly. @param {Reading[]} history */
const historyTable = (history) =>
  h(
    'details.panel.folded',
    h('summary', 'The charts as a table'),
    table(
      [
        ['Measured', (r) => dateTime(r.time), 'whole'],
        ['Records', (r) => count(r.records), 'number'],
        ['Completeness', (r) => share(completeness(r)), 'number'],
        ['Validity', (r) => share(validity(r)), 'number'],
        ['Duplicates resolved', (r) => count(r.duplicates.resolved), 'number'],
        ['Share an NPI', (r) => count(r.duplicates.shared_npi), 'number'],
        ['Unresolved parents', (r) => count(r.unresolved_parents), 'number'],
        ['Suspects', (r) => count(openTasks(r.backlog)), 'number'],
      ],
      history.toReversed(),
    ),
  );

/** @param {Subject} subject @param {string[]} sources @param {string[]} inUse */
function choices(subject, sources, inUse) {
  /** @type {(name: 'source' | 'field', options: string[][]) => Child} */
  function choice(name, options) {
    const control = select({ name }, options, subject[name]);
    control.addEventListener('change', () => go(here({ [name]: control.value })));
    return control;
  }
  return h(
    '.subjects',
    field('Values', choice('source', [['', 'Master values'], ...sources.map((source) => [source, `From ${source}`])])),
    field('Field', choice('field', [['', 'All fields in use'], ...inUse.map((name) => [name, label(name)])])),
  );
}

/** @param {Visit} visit */
export async function qualityPage({ parameters, signal }) {
  const report = await untilCounted(() => get('/quality', {}, signal));
  /** @param {string} name */
  const place = (name) => (['hcp', 'hco'].includes(name) ? ['hcp', 'hco'].indexOf(name) : 2);
  const objects = Object.keys(report.objects).sort((a, b) => place(a) - place(b));
  if (!objects.length) return [heading('Data quality'), panel(null, empty('The hub has no records yet.'))];

  const object = objects.find((name) => name === parameters.object) ?? objects[0];
  const counts = report.objects[object];
  const sources = Object.keys(counts.sources);
  const inUse = (counts.fields ?? []).filter((f) => f.filled).map((f) => f.field);
  const subject = {
    object,
    source: sources.find((name) => name === parameters.source),
    field: inUse.find((name) => name === parameters.field),
  };
  const history = (await get('/quality/history', subject, signal)) ?? [];
  return [
    heading('Data quality', {
      below: [
        history.length > 1 ? `Since ${dateTime(history[0].time)}. ` : 'The charts grow as the records change. ',
        !isAtLeast('steward') && 'People who have opted out are not counted.',
      ],
      actions: tabs(
        'Objects',
        objects.map((name) => [label(name), href(['quality'], { object: name }), name === object]),
      ),
    }),
    tiles(report, subject, history),
    choices(subject, sources, inUse),
    shareCharts(subject, history),
    h(
      '.pair.uneven',
      byField(subject, subject.source ? counts.sources[subject.source] : counts, inUse),
      bySource(object, counts.sources, inUse),
    ),
    history.length > 0 && historyTable(history),
  ];
}
