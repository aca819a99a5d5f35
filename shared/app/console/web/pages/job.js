import { download, get } from '../api.js';
import { bars, legend, shares } from '../charts.js';
import { h } from '../dom.js';
import { flowDiagram, queryButton } from '../flow.js';
import { capital, count, dateTime, duration, plural, secondsOf } from '../format.js';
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
      ['Subscription', subscriptionLink(job.subscription)],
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
    'Files loaded',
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
function records({ kind, objects }) {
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
    )
  );
}

/** @param {Job} job */
function matchOutcomes({ matches }) {
  const rows = Object.entries(matches).map(([object, counts]) => ({ label: object, counts }));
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
      legend(outcomes),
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
  transformationRules,
  queries,
  records,
  matchOutcomes,
  dataGroups,
  stageTimes,
];

/** @param {[Job, Api['JobFlow']]} data */
function render([job, { steps, rule_names: ruleNames = {} }]) {
  return [
    heading(`Job ${job.id}`, {
      beside: [statusBadge(job), job.mode !== 'save' && badge('warning', `${job.mode} mode: no records are saved`)],
      actions: isUnfinished(job) && cancelButton(job),
    }),
    job.error && notice('failed', job.error),
    job.reason && notice('plain', `${capital(job.status)}: ${job.reason}`),
    job.warnings?.map((warning) => notice('warning', warning)),
    summary(job),
    panel('Data Flow View', flowDiagram(steps)),
    h(
      '.columns',
      sections.map((section) => section(job, ruleNames)),
    ),
  ];
}

/** @param {Visit} visit */
export function jobPage({ id, signal }) {
  const load = () => Promise.all([get('/jobs/{id}', { id }, signal), get('/jobs/{id}/flow', { id }, signal)]);
  return live(signal, load, render, ([job]) => pauseFor([job]));
}
