// What every change by a steward has: a reason, a question if it may be a mistake, and an undo.
import { reload } from './address.js';
import { hasStatus, post } from './api.js';
import { ask } from './dialog.js';
import { h, textOf } from './dom.js';
import { field } from './forms.js';
import { label } from './records.js';
import { button, notice, toast } from './widgets.js';

/** @typedef {{note: string, cautious: boolean}} Reason */

export const maxNoteLength = 1000;

const whyField = () => field('Why? (optional)', h('input', { name: 'note', maxlength: maxNoteLength }));

/** @param {string[] | null} warnings */
export const warningNotices = (warnings) => warnings?.map((warning) => notice('warning', warning));

/**
 * Sends a change, and asks first if the hub doubts it. It resolves to null if the steward thinks better of it.
 * @template Result
 * @param {string} verb
 * @param {string} note
 * @param {(reason: Reason) => Promise<Result>} send
 */
export async function cautiously(verb, note, send) {
  try {
    return await send({ note, cautious: true });
  } catch (error) {
    const details = hasStatus(error, 409) ? (error.problem.errors ?? []) : [];
    const warnings = details.filter(({ location }) => location === 'warning').map(({ message }) => message ?? '');
    if (!warnings.length) throw error;
    const sure = await ask('Are you sure?', warningNotices(warnings), { verb: `${verb} anyway`, kind: 'danger' });
    return sure ? send({ note, cautious: false }) : null;
  }
}

/** The latest news of a change. Each replaces the last, so that a run of decisions does not cover the page. */
let news = h('span');

/** @param {...Child} text */
function announce(...text) {
  news.closest('.toast')?.remove();
  news = h('span', text);
  toast('completed', news);
}

/** Undoes the change that was announced last, if its offer is still on show. */
export const undoLatest = () => news.isConnected && news.querySelector('button')?.click();

/**
 * Says that a change was saved, and offers to undo it.
 * @param {number} revision
 * @param {Child} text
 * @param {() => unknown} afterUndo
 */
export function saved(revision, text, afterUndo = reload) {
  async function undo() {
    await post('/revisions/{revision}/undo', { revision });
    announce('Undone.');
    afterUndo();
  }
  if (revision) announce(text, ' ', button('Undo', undo, 'link'));
  else announce('Nothing needed to change.');
}

/** The hub names fields as files do. @param {unknown} error @returns {never} */
function inPagesWords(error) {
  if (hasStatus(error, 400, 409)) error.message = error.message.replace(/^\w+__[vc]\b/, label);
  throw error;
}

/**
 * Asks for a change and its reason in a dialog, makes it, and shows the page afresh.
 * @template {{revision: number}} Result
 * @param {string} title
 * @param {Child} body
 * @param {object} change
 * @param {string} change.verb
 * @param {'primary' | 'danger'} [change.kind]
 * @param {(data: FormData, reason: Reason) => Promise<Result>} change.send
 * @param {(result: Result) => Child} change.said What to announce.
 * @param {(result: Result) => unknown} [change.after] What to do in place of showing the page afresh.
 * @param {boolean} [change.final] Whether there is no undoing it.
 */
export function askChange(title, body, { verb, kind, send, said, after = reload, final }) {
  /** @param {FormData} data */
  async function submit(data) {
    const result = await cautiously(verb, textOf(data, 'note'), (reason) => send(data, reason)).catch(inPagesWords);
    if (!result) return false;
    if (final) announce(said(result));
    else saved(result.revision, said(result));
    if (result.revision) after(result);
    return true;
  }
  return ask(title, [body, whyField()], { verb, kind, submit });
}
