// Reviewing one task. Opening it claims it.
import { go, here, href, reload } from '../address.js';
import { get, hasStatus, isAborted, post } from '../api.js';
import { cautiously, maxNoteLength, saved, undoLatest, warningNotices } from '../changes.js';
import { sideBySide, sideTitle } from '../comparison.js';
import { onShortcut } from '../dialog.js';
import { h } from '../dom.js';
import { count } from '../format.js';
import { label, nameLink, nameOf } from '../records.js';
import { badge, button, empty, failure, heading, jobLink, muted, panel, tabs, toast } from '../widgets.js';
import { assign } from './suspects/bulk.js';
import { evidence } from './suspects/evidence.js';
import { filterIn, isMe, nextAddress } from './suspects/filter.js';

/**
 * @typedef {object} Review
 * @property {Api['StewardComparison']} task
 * @property {Api['StewardMatch']} match The one that is shown.
 * @property {import('./suspects/filter.js').Filter} filter
 */

const wording = {
  match: {
    question: 'Are these the same?',
    roles: ['Suspect', 'Keeps its VID in a merge'],
    accept: { button: 'Same: merge', verb: 'Merge', said: 'Merged into ' },
    reject: { button: 'Different', verb: 'Reject', said: 'Kept apart from ' },
  },
  split: {
    question: 'Is this one record one person?',
    roles: ['One part', 'The other part'],
    accept: { button: 'Same: keep', verb: 'Keep', said: 'Kept whole: ' },
    reject: { button: 'Different: split', verb: 'Split', said: 'Split ' },
  },
};

/** How long a pair is on show before it can be decided, in milliseconds. A second press comes sooner, unread. */
const readingTime = 700;

/** @type {(text: string, key: string) => Child} */
const withKey = (text, key) => [text, h('kbd', key)];

/** Goes on to another task in place of this one, so that Back leads to the list. @param {string} address */
const moveTo = (address) => (address === location.hash ? reload() : location.replace(address));

/** @type {(filter: Review['filter'], from: number, back?: boolean) => Promise<void>} */
async function step(filter, from, back) {
  const address = await nextAddress(filter, from, back);
  if (address === href(['suspects', from], filter)) toast('plain', 'No other task is free.');
  else moveTo(address ?? href(['suspects'], filter));
}

/** The warnings and the buttons that decide. They stay in view together. @param {Review} review */
function decisionBar({ task, match, filter }, /** @type {string[] | null} */ warnings) {
  const why = h('input', {
    name: 'note',
    maxlength: maxNoteLength,
    'aria-label': 'Why?',
    placeholder: 'Why? (optional)',
  });
  const accept = button(withKey(wording[task.kind].accept.button, 'A'), () => decide('accept'), 'primary');
  const reject = button(withKey(wording[task.kind].reject.button, 'R'), () => decide('reject'), 'danger');
  const buttons = h('.actions', { inert: true }, reject, accept);
  setTimeout(() => (buttons.inert = false), readingTime);
  let isDeciding = false;
  /** @param {'accept' | 'reject'} answer */
  async function decide(answer) {
    if (isDeciding) return;
    isDeciding = true;
    const { verb, said } = wording[task.kind][answer];
    const route = answer === 'accept' ? '/suspects/{id}/accept' : '/suspects/{id}/reject';
    const send = (/** @type {object} */ reason) => post(route, { id: task.id, match: match.vid }, reason);
    const outcome = await cautiously(verb, why.value, send).finally(() => (isDeciding = false));
    if (!outcome) return;
    buttons.inert = true;
    why.value = '';
    const address = href(['suspects', task.id], filter);
    saved(outcome.revision, [said, nameLink(match), '.'], () => go(address));
    const staysOpen = answer === 'reject' && (task.matches?.length ?? 0) > 1;
    // If the next task cannot be had, this one's page says that it is closed, and offers the next again.
    if (staysOpen) moveTo(address);
    else await step(filter, task.id).catch(reload);
  }
  return { element: h('.decision', warningNotices(warnings), h('.row', why, buttons)), accept, reject };
}

/** @param {Review} review */
function matchTabs({ task: { matches }, match }) {
  if (!matches || matches.length < 2) return null;
  return tabs(
    'Matches',
    matches.map((m, i) => [`${i + 1}. ${nameOf(m)}`, here({ match: m.vid }), m === match]),
  );
}

/** @param {Api['StewardComparison']} task */
function heldNotice(task) {
  const takeOver = async () => (await assign([task], 'me')) && reload();
  const text = task.steward ? `${task.steward} has this task, so you cannot decide it.` : 'This task has been freed.';
  return h('.notice.warning.offer', h('span', text), button('Assign to me', takeOver));
}

/** @type {(id: number, filter: Review['filter']) => Child} */
const closedPage = (id, filter) => [
  heading(`Task ${id}`, { actions: h('a.button', { href: href(['suspects'], filter) }, 'All tasks') }),
  panel(
    null,
    empty(
      'This task is not open. ',
      button('Review the next', () => step(filter, id), 'link'),
    ),
  ),
];

/** Claims a task unless another steward has it, and resolves to null if it is not open. */
async function openTask(/** @type {number} */ id, /** @type {AbortSignal} */ signal) {
  try {
    await post('/suspects/claim', {}, { tasks: [id] }, signal).catch((error) => {
      if (!hasStatus(error, 409)) throw error;
    });
    return await get('/suspects/{id}', { id }, signal);
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
}

/** @type {(review: Review, signal: AbortSignal) => Promise<Child>} */
const evidenceOf = ({ task, match }, signal) =>
  get('/suspects/{id}/evidence', { id: task.id, match: match.vid }, signal).then(
    evidence,
    (error) => !isAborted(error) && failure(error, reload),
  );

/** @param {Visit} visit */
export async function suspectPage({ id, parameters, signal }) {
  const filter = filterIn(parameters);
  const task = await openTask(Number(id) || 0, signal);
  if (!task) return closedPage(Number(id) || 0, filter);
  const matches = task.matches ?? [];
  const at = Math.max(
    0,
    matches.findIndex(({ vid }) => vid === parameters.match),
  );
  const review = { task, match: matches[at], filter };
  const pair = (task.pairs ?? [])[at];
  const [reasons, { total }] = await Promise.all([
    evidenceOf(review, signal),
    get('/suspects', { ...filter, limit: 1 }, signal),
  ]);

  const isMine = isMe(task.steward);
  const bar = isMine ? decisionBar(review, pair.warnings) : undefined;
  const previous = button(withKey('Previous', 'K'), () => step(filter, task.id, true));
  const next = button(withKey('Next', 'J'), () => step(filter, task.id));
  async function leave() {
    if (isMine && task?.claimed_until) await post('/suspects/assign', {}, { tasks: [task.id], steward: '' });
    go(href(['suspects'], filter));
  }
  /** @param {HTMLElement} [target] */
  const press = (target) => () => !target?.closest('[inert]') && target?.click();
  const nextMatch = () => moveTo(here({ match: matches[(at + 1) % matches.length].vid }));
  /** @type {Record<string, (() => unknown) | undefined>} */
  const keys = {
    a: press(bar?.accept),
    r: press(bar?.reject),
    j: press(next),
    k: press(previous),
    m: nextMatch,
    u: undoLatest,
  };
  onShortcut(signal, (key) => (keys[key]?.(), key in keys));

  const { question, roles } = wording[task.kind];
  const titles = [task.record, review.match].map((record, i) => sideTitle(record, roles[i]));
  const found = muted(`Found by ${review.match.rule} in `, jobLink(review.match.job, `job ${review.match.job}`));
  return [
    heading(`Task ${task.id}`, {
      beside: [
        badge('accent', label(task.object)),
        isMine && badge('ok', task.claimed_until ? 'claimed by you' : 'assigned to you'),
      ],
      below: `${count(total)} to review`,
      actions: [button('All tasks', leave), previous, next],
    }),
    bar ? bar.element : [heldNotice(task), warningNotices(pair.warnings)],
    matchTabs(review),
    h('.with-aside.review', panel(question, sideBySide(pair, titles), found), h('.stack', reasons)),
  ];
}
