// What the pages that show jobs have in common.
import { go, href } from './address.js';
import { get, post } from './api.js';
import { ask } from './dialog.js';
import { h, textOf } from './dom.js';
import { baseName, bytes, count, duration, secondsOf } from './format.js';
import { field, select, tickBox } from './forms.js';
import { later } from './live.js';
import { badge, button, jobLink, list, muted, notice, subscriptionLink, toast, when } from './widgets.js';

/** @param {{status: string}} [job] */
export const isUnfinished = (job) => job?.status === 'queued' || job?.status === 'running';

/** How long to wait before looking at some jobs again. @param {({status: string} | undefined)[] | null} jobs */
export const pauseFor = (jobs) => (jobs?.some(isUnfinished) ? 500 : 3000);

/** @type {Record<string, string>} */
export const initiations = {
  manual: 'Manual',
  scheduled: 'Schedule',
  upload: 'Upload',
  api: 'Console or API',
  job: 'Another job',
};

/** @param {Api['JobBrief'] | Api['Job']} job */
export function statusBadge(job) {
  return job.status === 'completed' && job.rows.rejected ? badge('warning', 'rejected rows') : badge(job.status);
}

/** @param {Api['JobBrief']} job */
function outcome(job) {
  if (isUnfinished(job)) return muted(job.stage ?? 'starting');
  if (job.status !== 'completed') return job.status === 'failed' && muted(job.result);
  const counts = Object.entries({ ...job.records, rejected: job.rows.rejected }).filter(([, n]) => n);
  const summary = counts.map(([what, n]) => `${count(n)} ${what}`).join(', ');
  return [summary || muted('no records'), !job.saves && muted(' (not saved)')];
}

/** @param {Api['JobBrief'][] | null} jobs */
export const jobTable = (jobs) =>
  list(
    [
      ['Job', (job) => jobLink(job.id), 'whole'],
      [
        'Subscription',
        (job) => [
          subscriptionLink(job.subscription, job.code),
          job.kind === 'screening' && h('small', 'screening a list'),
        ],
      ],
      ['Status', statusBadge],
      ['Outcome', outcome],
      ['Started by', (job) => [initiations[job.initiation], job.actor && h('small', job.actor)]],
      ['Started', (job) => when(job.started)],
      ['Took', (job) => job.ended && duration(secondsOf(job)), 'number'],
    ],
    jobs,
    'No job has run yet.',
  );

const modes = [
  ['', 'As configured'],
  ['test', 'Test: stop after matching'],
  ['simulate', 'Simulate: work out every change, save none'],
  ['save', 'Save'],
];

/** Names what a run will find, so that no file is loaded by surprise. @param {string} subscription */
async function filesFound(subscription) {
  const shown = 6;
  const { uploads, waiting, held } = await get('/uploads', { subscription, limit: shown });
  const found = uploads?.filter(({ status }) => status !== 'skipped') ?? [];
  if (!found.length) return muted('No upload is waiting.');
  /** @param {Api['SourceUpload']} upload */
  const item = ({ path, size, status }) =>
    h('li', baseName(path), muted(` ${bytes(size)} `), status === 'held' && badge('warning', status));
  return [
    h(
      'div',
      h('b', 'Not yet loaded'),
      h('ul.files', found.map(item), waiting + held > shown && h('li', `and ${count(waiting + held - shown)} more`)),
    ),
    held > 0 &&
      notice('warning', 'A held file is read only if nothing has arrived or been loaded since its job was cancelled.'),
  ];
}

/** @type {(name: string, kind: string) => Child} */
function runOptions(name, kind) {
  if (kind === 'target') return tickBox('Send the whole selection, not only changes', { name: 'full' });
  return (
    kind === 'source' && [
      later(() => filesFound(name)),
      field('Mode', select({ name: 'mode' }, modes)),
      tickBox('Read uploads that were already loaded too', { name: 'reload' }),
    ]
  );
}

/** @param {Api['StatusSubscription']} subscription */
function start({ subscription: name, kind }) {
  // If the answer is lost and Run is pressed again, the token leads to the same job.
  const opened = crypto.randomUUID();
  /** @param {FormData} form */
  async function submit(form) {
    const mode = /** @type {Api['StartOptions']['mode']} */ (textOf(form, 'mode') || undefined);
    const options = { mode, reload: form.has('reload'), full: form.has('full') };
    const token = [opened, ...Object.values(options)].join();
    const job = await post('/subscriptions/{name}/jobs', { name }, { ...options, token });
    go(href(['jobs', job.id]));
  }
  return ask(`Run ${name}`, runOptions(name, kind), { verb: 'Run', submit });
}

/** @param {{id: number, kind: string}} job */
function cancel({ id, kind }) {
  async function submit() {
    await post('/jobs/{id}/cancel', { id });
    toast('completed', `Job ${id} was cancelled.`);
  }
  const held = kind === 'source' && ' Its uploads are held, so that they do not go along with later ones.';
  const body = h('p', 'It stops now and saves nothing.', held);
  return ask(`Cancel job ${id}?`, body, { verb: 'Cancel the job', kind: 'danger', submit });
}

/** @param {{id: number, kind: string}} job */
export const cancelButton = (job) => button('Cancel job', () => cancel(job), 'danger');

/**
 * @param {Api['StatusSubscription']} subscription
 * @param {string} [kind]
 */
export function runOrCancel(subscription, kind) {
  const last = subscription.last_run;
  if (last && isUnfinished(last)) return cancelButton(last);
  return subscription.health !== 'disabled' && button('Run', () => start(subscription), kind);
}
