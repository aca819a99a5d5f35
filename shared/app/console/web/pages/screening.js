// Screening a list against the hub. The address names the screening, and what of its result is shown.
import { go, here, href } from '../address.js';
import { download, get, hasStatus, post, remove } from '../api.js';
import { ask } from '../dialog.js';
import { h, textOf } from '../dom.js';
import { capital, count, messageOf, plural } from '../format.js';
import { besideForm, field, fileOf, form, select } from '../forms.js';
import { isUnfinished } from '../jobs.js';
import { live } from '../live.js';
import { nameOf } from '../records.js';
import { reasonInWords } from '../scores.js';
import { bring } from '../uploads.js';
import {
  adviceBadge,
  adviceWords,
  badge,
  button,
  empty,
  list,
  muted,
  notice,
  pager,
  panel,
  recordLink,
  tabs,
  when,
  working,
} from '../widgets.js';

/** @typedef {Api['Screening']} Screening */

const size = 50;
/** How long to wait between looks at a running screening, in milliseconds. */
const pause = 500;

/** @param {Query} [parameters] */
const address = (parameters) => href(['match', 'list'], parameters);

/** @param {string[]} sources */
function startForm(sources) {
  /** @param {FormData} data */
  async function submit(data) {
    const earlier = fileOf(data, 'earlier');
    const list = fileOf(data, 'list');
    if (!list) return;
    const since = earlier && (await bring(earlier));
    const { id } = await post('/screenings', {}, { file: await bring(list), source: textOf(data, 'source') });
    go(address({ screening: id, since }));
  }
  return form(
    submit,
    [
      field('List', h('input', { type: 'file', name: 'list', required: true }), 'Any file that a load can read'),
      field(
        'Read it as',
        select(
          { name: 'source' },
          sources.map((name) => [name, name]),
        ),
        'The source whose map describes its columns',
      ),
      field(
        'Earlier result (optional)',
        h('input', { type: 'file', name: 'earlier', accept: '.csv' }),
        'To see only the hits that are new since then',
      ),
    ],
    h('button.primary', 'Screen the list'),
  );
}

/** @param {Screening[] | null} screenings */
const recent = (screenings) =>
  panel(
    'Recent lists',
    list(
      [
        ['List', (s) => [h('b', h('a', { href: address({ screening: s.id }) }, s.file)), h('small', `as ${s.source}`)]],
        ['Status', (s) => badge(s.status)],
        ['Rows', (s) => count(s.rows.read), 'number'],
        ['By', (s) => s.actor],
        ['Started', (s) => when(s.started)],
      ],
      screenings,
      'No list has been screened yet. Results are kept for about a day.',
    ),
  );

/** @param {Screening} screening */
function discardButton({ id, file, status }) {
  async function submit() {
    await remove('/screenings/{id}', { id });
    go(address());
  }
  if (isUnfinished({ status })) return button('Stop', submit, 'danger');
  const body = h('p', "The hub's copy of the list is deleted, with its result.");
  return button('Delete', () => ask(`Delete ${file}?`, body, { verb: 'Delete', kind: 'danger', submit }));
}

/** @param {Api['LinePage']} page @param {Visit['parameters']} parameters */
function lines({ lines: rows, total, counts, records }, { advice, offset = '0' }) {
  const all = Object.values(counts).reduce((sum, n) => sum + n, 0);
  /** @type {(name: string, text: string, n: number) => [Child, string, boolean]} */
  const tab = (name, text, n) => [`${text} ${count(n)}`, here({ advice: name, offset: 0 }), name === (advice ?? '')];
  const kinds = Object.entries(adviceWords).map(([name, { text }]) => tab(name, capital(text), counts[name] ?? 0));
  /** @param {Api['ScreenLine']} line */
  function match({ vid__v: vid }) {
    if (!Object.hasOwn(records, vid)) return vid && h('span.mono', vid);
    return [recordLink(vid, nameOf(records[vid])), h('small', records[vid].place)];
  }
  return [
    h('.padded', tabs('Advice', [tab('', 'All', all), ...kinds])),
    list(
      [
        ['Row', (line) => h('b.mono', line.key || muted('no key'))],
        ['Advice', (line) => adviceBadge(line.advice)],
        ['Record', match],
        ['Score', (line) => line.score, 'number'],
        [
          'Why',
          (line) => line.reason && h('small', line.advice === 'Rejected' ? line.reason : reasonInWords(line.reason)),
          'reason',
        ],
      ],
      rows,
      'There are none.',
    ),
    pager({ offset: Number(offset), size, total, shown: rows?.length ?? 0 }, (next) => here({ offset: next })),
  ];
}

/** @param {string} id @param {Visit} visit */
function followScreening(id, { parameters, signal }) {
  const result = { id, new_since: parameters.since };
  const advice = /** @type {Arguments<'get', '/screenings/{id}/lines'>['advice']} */ (parameters.advice);
  async function load() {
    const screening = await get('/screenings/{id}', { id }, signal);
    if (screening.status !== 'completed') return { screening, trouble: screening.reason };
    try {
      const page = await get(
        '/screenings/{id}/lines',
        { ...result, advice, offset: parameters.offset, limit: size },
        signal,
      );
      return { screening, page };
    } catch (error) {
      if (!hasStatus(error, 400, 404)) throw error;
      return { screening, trouble: messageOf(error) };
    }
  }
  /** @param {Awaited<ReturnType<typeof load>>} data */
  const render = ({ screening, page, trouble }) => [
    h('a.back', { href: address() }, '← All lists'),
    trouble && notice('failed', trouble),
    screening.warnings?.map((warning) => notice('warning', warning)),
    panel(
      [
        screening.file,
        muted(
          ` · ${plural(screening.rows.read, 'row')}, as ${screening.source}`,
          parameters.since && ' · new hits only',
        ),
      ],
      page
        ? lines(page, parameters)
        : isUnfinished(screening) && working(`Screening: ${screening.stage ?? 'starting'}…`),
      [
        page && button('Download CSV', () => download('matches.csv', '/screenings/{id}/csv', result)),
        discardButton(screening),
      ],
    ),
  ];
  return live(signal, load, render, ({ screening }) => (isUnfinished(screening) ? pause : Infinity));
}

/** @param {Visit} visit @param {Api['MatchOptions']} options */
export async function screeningView(visit, { sources }) {
  if (visit.parameters.screening) return followScreening(visit.parameters.screening, visit);
  if (!sources) return panel(null, empty("A list is read with a source's map, and the hub has no source yet."));
  const screenings = await get('/screenings', {}, visit.signal);
  return besideForm(startForm(sources), recent(screenings));
}
