import { href } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { flowDiagram } from '../flow.js';
import { capital, count } from '../format.js';
import { jobTable, pauseFor, runOrCancel, statusBadge } from '../jobs.js';
import { live } from '../live.js';
import { heldAdvice, uploadList } from '../waiting.js';
import { badge, heading, jobLink, notice, panel, when, withCode } from '../widgets.js';

/** How many jobs and uploads are listed. Each has a link to the rest. */
const limit = 10;

/** @param {string} subscription @param {Api['UploadPage']} page */
function waiting(subscription, { uploads, total }) {
  const all = total > limit && h('a', { href: href(['files', 'waiting'], { subscription }) }, `All ${count(total)}`);
  return total > 0 && panel('Uploads not yet loaded', uploadList(uploads), all);
}

/** @param {{asked: string, flow: Api['SubscriptionFlow'], jobs: Api['JobPage'], uploads?: Api['UploadPage']}} data */
function render({ asked, flow, jobs, uploads }) {
  const { subscription: name, last_run: last, next_run: next } = flow;
  return [
    heading(name, {
      beside: badge('accent', capital(flow.kind)),
      below: [flow.description, next && [flow.description && ' · ', 'Next run ', when(next)]],
      actions: runOrCancel(flow, 'primary'),
    }),
    asked !== name && notice('plain', `${asked} has been renamed to ${name}.`),
    // The list of uploads has buttons for what that advice would have typed.
    flow.advice && !uploads?.held && notice('warning', withCode(flow.advice)),
    !!uploads?.held && notice('warning', heldAdvice),
    uploads && waiting(name, uploads),
    panel('Data Flow View', flowDiagram(flow.steps), last && [jobLink(last.id), statusBadge(last)]),
    panel('Job history', jobTable(jobs.jobs), h('a', { href: href(['jobs'], { subscription: name }) }, 'All jobs')),
  ];
}

/** @param {Visit} visit */
export function subscriptionPage({ id, parameters, signal }) {
  async function load() {
    const flow = await get('/subscriptions/{name}/flow', { name: id, code: parameters.code }, signal);
    const own = { subscription: flow.subscription, limit };
    const [jobs, uploads] = await Promise.all([
      get('/jobs', own, signal),
      flow.kind === 'source' ? get('/uploads', own, signal) : undefined,
    ]);
    return { asked: id, flow, jobs, uploads };
  }
  return live(signal, load, render, ({ flow }) => pauseFor([flow.last_run]));
}
