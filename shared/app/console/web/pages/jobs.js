import { here } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { jobTable, pauseFor } from '../jobs.js';
import { live } from '../live.js';
import { heading, panel } from '../widgets.js';

/** @param {Visit} visit */
export function jobsPage({ parameters: { subscription, before }, signal }) {
  /** @type {(label: string, id?: number) => Child} */
  const pageLink = (label, id) => h('a.button', { href: here({ before: id }), 'data-key': label }, label);
  /** @param {Api['JobPage']} page */
  const render = ({ jobs, next }) => [
    heading(subscription ? `Jobs of ${subscription}` : 'Jobs'),
    panel(null, [
      jobTable(jobs),
      (before || next) && h('footer.pager', before && pageLink('Newest'), next && pageLink('Older', next)),
    ]),
  ];
  return live(
    signal,
    () => get('/jobs', { subscription, before }, signal),
    render,
    ({ jobs }) => pauseFor(jobs),
  );
}
