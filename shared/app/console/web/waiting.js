// The uploads that no job has loaded yet, and setting them aside.
import { reload } from './address.js';
import { post } from './api.js';
import { h } from './dom.js';
import { baseName, bytes } from './format.js';
import { badge, button, fileLink, jobLink, list, subscriptionLink, toast, when } from './widgets.js';

/** @typedef {Api['SourceUpload']} Upload */

export const heldAdvice = 'A job was cancelled, so its uploads are held. Put them back, or set them aside.';

/** @param {Upload} upload */
function status({ status: name, cancelled_job: job }) {
  if (job) return [badge('warning', 'held'), h('small', jobLink(job), ' was cancelled')];
  return name === 'waiting' ? badge('accent', name) : badge('plain', 'set aside');
}

/** @param {Upload} upload */
function actions({ subscription: name, path, status: now }) {
  /** @type {(label: string, verb: 'skip' | 'restore', outcome: string) => Child} */
  function action(label, verb, outcome) {
    const element = button(label, async () => {
      await post(`/subscriptions/{name}/uploads/${verb}`, { name, path });
      toast('completed', `${baseName(path)} ${outcome}.`);
      reload();
    });
    element.ariaLabel = `${label}: ${baseName(path)}`;
    return element;
  }
  return h(
    '.actions.end',
    now !== 'waiting' && action('Put back', 'restore', 'will be read by the next job'),
    now !== 'skipped' && action('Set aside', 'skip', 'will not be loaded, unless it is put back or written again'),
  );
}

/** @type {(uploads: Upload[] | null, withSource?: boolean) => HTMLElement} */
export const uploadList = (uploads, withSource) => {
  /** @type {Column<Upload>[]} */
  const source = withSource ? [['Source', (upload) => subscriptionLink(upload.subscription)]] : [];
  return list(
    [
      ['File', (upload) => fileLink(upload.path)],
      ...source,
      ['Status', status],
      ['Written', (upload) => when(upload.modified)],
      ['Size', (upload) => bytes(upload.size), 'number'],
      ['', actions],
    ],
    uploads,
    'No upload is waiting.',
  );
};
