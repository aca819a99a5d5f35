// The matcher's precision and recall, against a file of labels or stewards' decisions.
import { go, here, href } from '../address.js';
import { get, hasStatus, post, remove } from '../api.js';
import { h, textOf } from '../dom.js';
import { count, messageOf, plural, share, signed } from '../format.js';
import { besideForm, field, fileOf, form, select, tickBox } from '../forms.js';
import { live } from '../live.js';
import { label } from '../records.js';
import { reasonInWords } from '../scores.js';
import { bring } from '../uploads.js';
import {
  badge,
  button,
  countColumn,
  empty,
  list,
  muted,
  notice,
  panel,
  recordLink,
  tile,
  working,
} from '../widgets.js';

/** @typedef {Api['AccessEvaluated']} Result */

/** How long to wait between looks at a running evaluation, in milliseconds. */
const pause = 700;

/** @param {Query} [parameters] */
const address = (parameters) => href(['match', 'accuracy'], parameters);

/** @param {string} text */
function thresholdsIn(text) {
  const thresholds = text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  if (!thresholds.every(Number.isFinite)) throw new Error('Give the thresholds as numbers, such as -2, 0, 2.5');
  return thresholds;
}

/** @param {Api['MatchOptions']} options @param {Visit['parameters']} chosen */
function startForm({ entities, sources }, chosen) {
  /** @param {FormData} data */
  async function submit(data) {
    const settings = { object: textOf(data, 'object'), subscription: textOf(data, 'subscription') };
    const typed = textOf(data, 'thresholds');
    const thresholds = thresholdsIn(typed);
    const file = fileOf(data, 'labels');
    // An earlier upload serves again, unless the box for it has been cleared.
    const labels = file ? await bring(file) : textOf(data, 'kept');
    const { id } = await post('/evaluations', {}, { ...settings, thresholds, labels });
    go(address({ ...settings, thresholds: typed, labels, file: labels && (file?.name ?? chosen.file), run: id }));
  }
  const objects = (entities ?? []).map(({ name }) => [name, label(name)]);
  const settings = (sources ?? []).map((name) => [name, `Those of ${name}`]);
  return form(
    submit,
    [
      field(
        'Labels (optional)',
        h('input', { type: 'file', name: 'labels' }),
        "The columns key and label, with one label for each person. Without a file, stewards' decisions are used.",
      ),
      chosen.labels &&
        tickBox(`Otherwise use ${chosen.file} again`, { name: 'kept', value: chosen.labels, checked: true }),
      field('Object', select({ name: 'object' }, [['', 'All'], ...objects], chosen.object)),
      field('Match settings', select({ name: 'subscription' }, [['', "The hub's"], ...settings], chosen.subscription)),
      field(
        'Thresholds to try (optional)',
        h('input', { name: 'thresholds', value: chosen.thresholds }),
        'In bits, such as -2, 0, 2',
      ),
    ],
    h('button.primary', 'Measure'),
  );
}

/** @param {Result} result */
function trials({ rematched, thresholds }) {
  const rows = [rematched, ...(thresholds ?? [])];
  /** @type {(title: string, name: 'precision' | 'recall' | 'f1') => Column<typeof rematched>} */
  const shareColumn = (title, name) => [title, (trial) => share(trial[name]), 'number'];
  return panel(
    'Matched afresh, at each threshold',
    list(
      [
        [
          'Merge from',
          ({ act_from: bits }) => (bits === undefined ? h('b', 'As configured') : `${signed(bits)} bits`),
          'whole',
        ],
        shareColumn('Precision', 'precision'),
        shareColumn('Recall', 'recall'),
        shareColumn('F1', 'f1'),
        countColumn('Wrong', (trial) => trial.wrong_pairs),
        countColumn('Missed', (trial) => trial.missed_pairs),
        countColumn('Suspects', (trial) => trial.suspects),
      ],
      rows,
    ),
  );
}

/** @param {Result} result */
const mistakes = (result) =>
  panel(
    'The worst mistakes',
    list(
      [
        [
          'Mistake',
          (m) => [badge(m.kind === 'wrong merge' ? 'failed' : 'warning', m.kind), h('small', plural(m.pairs, 'pair'))],
        ],
        ['Keys', (m) => m.keys?.map((key, i) => h('.mono.mistaken', recordLink(m.vids?.[i] ?? key, key)))],
        ['Score', (m) => m.score !== null && signed(m.score), 'number'],
        ['Why', (m) => reasonInWords(m.reason), 'reason'],
      ],
      result.mistakes,
      'There are none.',
    ),
  );

/** @param {Result} result */
const report = (result) => [
  h(
    '.tiles.thirds',
    tile('Precision', share(result.precision)),
    tile('Recall', share(result.recall)),
    tile('F1', share(result.f1)),
  ),
  muted(
    `Over ${plural(result.keys, 'key')}: ${plural(result.right_pairs, 'pair')} right, `,
    `${count(result.wrong_pairs)} wrong and ${count(result.missed_pairs)} missed. `,
    result.labels === 'file'
      ? "These are the hub's records as they are."
      : 'Stewards decide the hard cases, so a whole hub does better.',
  ),
  result.missing_count > 0 &&
    notice(
      'warning',
      'Left out, since no live record has them: ',
      `${plural(result.missing_count, 'key')}, such as ${result.missing_keys?.[0]}.`,
    ),
  trials(result),
  mistakes(result),
];

/** @param {string} id @param {AbortSignal} signal */
function followRun(id, signal) {
  /** @returns {Promise<{result?: Result, trouble?: string}>} */
  async function load() {
    try {
      const { result } = await get('/evaluations/{id}', { id }, signal);
      return { result };
    } catch (error) {
      if (!hasStatus(error, 400, 404, 500)) throw error;
      return { trouble: messageOf(error) };
    }
  }
  async function stop() {
    await remove('/evaluations/{id}', { id });
    go(here({ run: '' }));
  }
  /** @param {Awaited<ReturnType<typeof load>>} data */
  function render({ result, trouble }) {
    if (trouble) return notice('failed', trouble);
    return result ? report(result) : panel(null, working('Matching every row afresh… ', button('Stop', stop)));
  }
  return live(signal, load, render, ({ result, trouble }) => (result || trouble ? Infinity : pause));
}

/** @param {Visit} visit @param {Api['MatchOptions']} options */
export async function accuracyView({ parameters, signal }, options) {
  const about =
    'Precision is the share of merged pairs that belong together. Recall is the share of those that were found.';
  const result = parameters.run ? await followRun(parameters.run, signal) : panel(null, empty(about));
  return besideForm(startForm(options, parameters), result);
}
