import { href } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { capital, count } from '../format.js';
import { isUnfinished, jobTable, pauseFor, runOrCancel, statusBadge } from '../jobs.js';
import { live } from '../live.js';
import { heldAdvice } from '../waiting.js';
import {
  badge,
  heading,
  jobLink,
  list,
  muted,
  notice,
  panel,
  subscriptionLink,
  tile,
  when,
  withCode,
} from '../widgets.js';

/** @param {Api['StatusSubscription']} subscription */
const needsAttention = (subscription) => !['ok', 'disabled'].includes(subscription.health);

/** @param {Api['StatusSubscription']} subscription */
function nextRun(subscription) {
  if (subscription.next_run) return [when(subscription.next_run), h('small', subscription.schedule)];
  return muted(subscription.on_upload && subscription.health !== 'disabled' ? 'On upload' : 'On demand');
}

/** @param {Api['StatusSubscription']} subscription */
const lastRun = ({ last_run: job }) =>
  job ? [jobLink(job.id, statusBadge(job)), ' ', when(job.started)] : muted('Never');

/** A subscription's page has buttons for held uploads, where the hub's own advice names commands. */
function advice(/** @type {Api['StatusSubscription']} */ s, /** @type {Api['UploadPage'] | undefined} */ page) {
  const holds = page?.uploads?.some(({ subscription, status }) => subscription === s.subscription && status === 'held');
  const text = s.health === 'waiting' && holds ? heldAdvice : withCode(s.advice ?? '');
  return notice('warning', subscriptionLink(s.subscription), ': ', text);
}

/**
 * @typedef {{suspects: string, uploads?: Api['UploadPage']}} Counts
 * @param {{subscriptions: Api['StatusSubscription'][], recent: Api['JobPage']} & Counts} data
 */
function render({ subscriptions, recent, suspects, uploads }) {
  const troubled = subscriptions.filter(needsAttention);
  return [
    heading('Overview'),
    h(
      '.tiles',
      tile('Uploads not yet loaded', uploads ? count(uploads.waiting + uploads.held) : '?', href(['files', 'waiting'])),
      tile('Running now', count(subscriptions.filter((s) => isUnfinished(s.last_run)).length), href(['jobs'])),
      tile('Need attention', count(troubled.length), '', troubled.length > 0 && 'failed'),
      tile('Suspects to review', suspects, href(['suspects'])),
    ),
    troubled.map((s) => advice(s, uploads)),
    panel(
      'Subscriptions',
      list(
        [
          ['Name', (s) => [h('b', subscriptionLink(s.subscription)), h('small', s.description)]],
          ['Kind', (s) => capital(s.kind)],
          ['Health', (s) => badge(s.health, s.health === 'missing' ? 'schedule missing' : s.health)],
          ['Last run', lastRun, 'whole'],
          ['Next run', nextRun],
          ['', (s) => runOrCancel(s), 'number'],
        ],
        subscriptions,
        'There are no subscriptions. Add sources and targets to tributary.yaml.',
      ),
    ),
    panel('Recent jobs', jobTable(recent.jobs), h('a', { href: href(['jobs']) }, 'All jobs')),
  ];
}

/** @param {Visit} visit */
export function overviewPage({ signal }) {
  // Suspects are counted again only when a job has changed, since that reads the master store.
  let suspects = '';
  let countedAfter = 'nothing yet';
  const countSuspects = () =>
    get('/suspects', { limit: 1 }, signal).then(
      ({ total }) => count(total),
      () => '?',
    );
  // A source whose SQL is broken must not hide the others.
  const listUploads = () => get('/uploads', {}, signal).catch(() => undefined);
  async function load() {
    const [subscriptions, recent, uploads] = await Promise.all([
      get('/subscriptions', {}, signal),
      get('/jobs', { limit: 8 }, signal),
      listUploads(),
    ]);
    const statuses = recent.jobs?.map((job) => job.id + job.status).join() ?? '';
    if (statuses !== countedAfter || suspects === '?') suspects = await countSuspects();
    countedAfter = statuses;
    return { subscriptions: subscriptions ?? [], recent, suspects, uploads };
  }
  return live(signal, load, render, ({ recent }) => pauseFor(recent.jobs));
}
