import { here, href } from '../address.js';
import { download, get, hasStatus } from '../api.js';
import { bars, legend, shares } from '../charts.js';
import { h } from '../dom.js';
import { flowDiagram, queryButton } from '../flow.js';
import { capital, count, dateTime, duration, messageOf, plural, secondsOf } from '../format.js';
import { cancelButton, initiations, isUnfinished, pauseFor, statusBadge } from '../jobs.js';
import { live } from '../live.js';
import { label } from '../records.js';
import {
  badge,
  button,
  countColumn,
  facts,
  fileLink,
  heading,
  jobLink,
  list,
  pager,
  withCode,
  empty,
  muted,
  notice,
  panel,
  subscriptionLink,
  table,
} from '../widgets.js';

/** @typedef {Api['Job']} Job */

/** @type {[keyof Api['JobMatchCounts'], string, string][]} */
const outcomes = [
  ['key', 'By key', 'plain'],
  ['act', 'Matched', 'completed'],
  ['ask', 'To review', 'warning'],
  ['unmatched', 'Unmatched', 'running'],
];

/** @param {Job} job */
function optionsOf({ options = {}, vids_version: vids }) {
  const chosen = [
    options.reload && 'reload',
    options.full && 'full',
    options.since && `since job ${options.since}`,
    vids && 'listed VIDs',
    ...(options.files ?? []),
  ];
  return chosen.filter(Boolean).join(', ');
}

/** @param {Job} job */
const summary = (job) =>
  panel(
    null,
    facts([
      ['Subscription', subscriptionLink(job.subscription, job.code)],
      ['Started', dateTime(job.started)],
      ['Took', job.ended && duration(secondsOf(job))],
      [
        'Started by',
        job.started_by ? jobLink(job.started_by) : [initiations[job.initiation], job.actor && ` (${job.actor})`],
      ],
      ['Options', optionsOf(job)],
      ['Rows read', job.rows.read && count(job.rows.read)],
      ['Rows rejected', job.rows.rejected && count(job.rows.rejected)],
      ['Jobs it started', job.started_jobs?.map((link) => h('div', jobLink(link.id), ` of ${link.subscription}`))],
      ['Mail sent to', job.mailed?.join(', ')],
    ]),
  );

/** @param {Job} job */
const filesLoaded = ({ inputs }) =>
  inputs &&
  panel(
    'Files read',
    table(
      [
        [
          'File',
          ({ file, unused_columns: unused }) => [file, unused && h('small', `Unused columns: ${unused.join(', ')}`)],
        ],
        ['Alias', (input) => input.alias],
        countColumn('Rows', (input) => input.rows),
        countColumn('Rejected', (input) => input.rejected),
      ],
      inputs,
    ),
  );

/** @param {Job} job */
const filesPassedOver = ({ passed_over: files }) =>
  files &&
  panel(
    'Files not read',
    table(
      [
        ['File', (passed) => passed.file],
        ['Why', (passed) => passed.reason],
      ],
      files,
    ),
  );

/** Marks counts of what did not last, or has not yet. @param {Job} job */
function unsaved(job) {
  if (job.status === 'completed' && job.mode === 'save') return null;
  const verb = job.kind === 'target' ? 'counted as sent' : 'saved';
  return isUnfinished(job) && job.mode === 'save' ? badge('plain', `not yet ${verb}`) : badge('warning', `not ${verb}`);
}

/** @param {Job} job */
function records(job) {
  const { kind, objects } = job;
  /** @type {[string, Record<string, number>][]} */
  const rows = Object.entries(objects);
  const always = kind === 'target' ? ['exported'] : ['added', 'updated', 'unchanged'];
  const others = rows.flatMap(([, counts]) => Object.keys(counts).filter((name) => counts[name]));
  const names = [...new Set([...always, ...others])];
  return (
    rows.length > 0 &&
    panel(
      kind === 'target' ? 'Records exported' : 'Records',
      table(
        [
          ['Object', ([name]) => name],
          ...names.map((name) =>
            countColumn(capital(name), (/** @type {typeof rows[0]} */ [, counts]) => counts[name]),
          ),
        ],
        rows,
      ),
      unsaved(job),
    )
  );
}

/** @param {Job} job */
function matchOutcomes(job) {
  const rows = Object.entries(job.matches).map(([object, counts]) => ({ label: object, counts }));
  return (
    rows.length > 0 &&
    panel(
      'Match outcomes',
      [
        shares(rows, outcomes),
        table(
          [
            ['Object', (row) => row.label],
            ...outcomes.map(([key, name]) => countColumn(name, (/** @type {typeof rows[0]} */ row) => row.counts[key])),
          ],
          rows,
        ),
      ],
      [legend(outcomes), unsaved(job)],
    )
  );
}

/** @param {Job} job */
const dataGroups = ({ data_groups: groups }) =>
  [...Map.groupBy(groups ?? [], (g) => g.object)].map(([object, own]) =>
    panel(
      `Data-group cost: ${object}`,
      bars(
        own.map((group) => ({
          label: group.fields?.map(label).join(' + '),
          value: group.pairs,
          tone: group.oversized ? 'warning' : 'accent',
          figure: [
            plural(group.pairs, 'pair'),
            muted(` · ${count(group.matched)} matched`, group.oversized > 0 && ` · ${count(group.oversized)} split`),
          ],
        })),
      ),
    ),
  );

/**
 * @param {Job} job
 * @param {Api['JobQueryRun']} query
 */
function queryOutputs(job, query) {
  const file = query.csv ? `${query.csv.name}.csv` : '';
  const save = () => download(file, '/jobs/{id}/queries/{name}', { id: job.id, name: query.name });
  return [
    file && button(file, save, 'link'),
    query.tables?.map((name) => h('.mono', name)),
    query.skipped && muted(`Skipped: ${query.skipped}`),
  ];
}

/** @param {Job} job */
const queries = (job) =>
  !!job.queries?.length &&
  panel(
    'Transformation queries',
    table(
      [
        [
          'Query',
          (query) => [queryButton(query.name, `${query.name}, as it ran`, query.sql), h('small', query.description)],
        ],
        ['Output', (query) => queryOutputs(job, query)],
        countColumn('Records', (query) => query.records),
        ['Took', (query) => duration(query.seconds), 'number'],
      ],
      job.queries,
    ),
  );

/** @param {Job} job */
const filesWritten = ({ files }) =>
  !!files?.length && panel('Files written', table([['Download', (key) => fileLink(key, key)]], files));

/** @param {Job} job */
const packageFacts = ({ export: sent }) =>
  !!sent?.sequence &&
  panel(
    'Package',
    facts([
      ['Extract', capital(sent.extract ?? '')],
      ['Sequence number', sent.sequence],
      ['Follows', sent.follows],
      ['Removals', sent.removed && count(sent.removed)],
      ['Cut at the limit', sent.more && 'The next run continues'],
      ['Delivered to', sent.delivered?.map((copy) => h('.mono', copy))],
    ]),
  );

/**
 * @param {Job} job
 * @param {Record<string, string>} names
 */
const transformationRules = ({ export: sent }, names) =>
  sent?.rules &&
  panel(
    'Transformation rules',
    table(
      [
        ['Rule', (rule) => (Object.hasOwn(names, rule.code) ? names[rule.code] : [rule.name, muted(' (deleted)')])],
        ['Field', (rule) => `${rule.object}.${rule.field}`],
        ['Expression, as it ran', (rule) => h('code', rule.value)],
      ],
      sent.rules,
    ),
  );

/** @param {Job} job */
function stageTimes({ stages }) {
  const rows = (stages ?? [])
    .filter((stage) => stage.ended)
    .map((stage) => ({
      label: stage.name,
      value: secondsOf(stage),
      figure: duration(secondsOf(stage)),
      tone: stage.status === 'failed' ? 'failed' : 'plain',
    }));
  return rows.length > 0 && panel('Time in each stage', bars(rows));
}

const sections = [
  filesWritten,
  packageFacts,
  filesLoaded,
  filesPassedOver,
  transformationRules,
  queries,
  records,
  matchOutcomes,
  dataGroups,
  stageTimes,
];

const rejectionsShown = 10;

/** @param {Job} job @param {number} offset @param {AbortSignal} signal */
async function loadRejections({ id }, offset, signal) {
  try {
    return { ...(await get('/jobs/{id}/rejections', { id, offset, limit: rejectionsShown }, signal)), offset };
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    return messageOf(error);
  }
}

/** @typedef {Awaited<ReturnType<typeof loadRejections>>} Rejections A page of them, or why there is none. */

/** @param {Job} job @param {Rejections} rejections */
function rejectedRows(job, rejections) {
  if (typeof rejections === 'string') return panel('Rejected rows', empty(rejections));
  const { rows, total, offset } = rejections;
  const file = job.files?.find((key) => key.endsWith(`-REJECTED-job-${job.id}.csv`));
  return (
    file &&
    panel(
      ['Rejected rows', muted(` · ${count(total)}`)],
      [
        list(
          [
            ['Where', (row) => [`Line ${count(row.line)}`, h('small', row.file)], 'whole'],
            ['Column', (row) => row.column],
            ['Reason', (row) => row.reason, 'reason'],
            ['Row', (row) => h('span.mono.raw', row.row), 'reason'],
          ],
          rows,
          'There are no more.',
        ),
        pager({ offset, total, size: rejectionsShown, shown: rows?.length ?? 0 }, (next) => here({ rejected: next })),
      ],
      fileLink(file, 'Download them all'),
    )
  );
}

/** @param {{job: Job, flow: Api['JobFlow'], rejections?: Rejections}} data */
function render({ job, flow, rejections }) {
  const screens = job.kind === 'screening';
  return [
    heading(`Job ${job.id}`, {
      beside: [
        statusBadge(job),
        job.mode !== 'save' && badge('warning', `${screens ? 'screening' : `${job.mode} mode`}: no records are saved`),
      ],
      actions: [
        screens && h('a.button', { href: href(['match', 'list'], { screening: job.id }) }, 'See its result'),
        isUnfinished(job) && cancelButton(job),
      ],
    }),
    job.error && notice('failed', withCode(job.error)),
    job.reason && notice('plain', `${capital(job.status)}: `, withCode(job.reason)),
    job.warnings?.map((warning) => notice('warning', withCode(warning))),
    summary(job),
    panel('Data Flow View', flowDiagram(flow.steps)),
    rejections && rejectedRows(job, rejections),
    h(
      '.columns',
      sections.map((section) => section(job, flow.rule_names ?? {})),
    ),
  ];
}

/** @param {Visit} visit */
export function jobPage({ id, parameters, signal }) {
  /** @type {Rejections | undefined} */
  let rejections;
  async function load() {
    const [job, flow] = await Promise.all([get('/jobs/{id}', { id }, signal), get('/jobs/{id}/flow', { id }, signal)]);
    if (job.ended && job.rows.rejected)
      rejections ??= await loadRejections(job, Number(parameters.rejected ?? 0), signal);
    return { job, flow, rejections };
  }
  return live(signal, load, render, ({ job }) => pauseFor([job]));
}
