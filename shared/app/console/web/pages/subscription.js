import { href } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { flowDiagram } from '../flow.js';
import { capital } from '../format.js';
import { jobTable, pauseFor, runOrCancel, statusBadge } from '../jobs.js';
import { live } from '../live.js';
import { badge, heading, jobLink, notice, panel, when } from '../widgets.js';

/** @param {[Api['SubscriptionFlow'], Api['JobPage']]} data */
function render([subscription, { jobs }]) {
  const { subscription: name, last_run: last, next_run: next } = subscription;
  return [
    heading(name, {
      beside: badge('accent', capital(subscription.kind)),
      below: [subscription.description, next && [subscription.description && ' · ', 'Next run ', when(next)]],
      actions: runOrCancel(subscription, 'primary'),
    }),
    subscription.advice && notice('warning', capital(subscription.advice)),
    panel('Data Flow View', flowDiagram(subscription.steps), last && [jobLink(last.id), statusBadge(last)]),
    panel('Job history', jobTable(jobs), h('a', { href: href(['jobs'], { subscription: name }) }, 'All jobs')),
  ];
}

/** @param {Visit} visit */
export function subscriptionPage({ id, signal }) {
  const load = () =>
    Promise.all([
      get('/subscriptions/{name}/flow', { name: id }, signal),
      get('/jobs', { subscription: id, limit: 10 }, signal),
    ]);
  return live(signal, load, render, ([{ last_run: last }]) => pauseFor([last]));
}
