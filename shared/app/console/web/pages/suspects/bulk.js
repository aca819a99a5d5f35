// What can be done to several tasks at once.
import { reload } from '../../address.js';
import { post } from '../../api.js';
import { askChange } from '../../changes.js';
import { ask } from '../../dialog.js';
import { h, textOf } from '../../dom.js';
import { plural } from '../../format.js';
import { field } from '../../forms.js';
import { nameOf } from '../../records.js';
import { button, muted, toast } from '../../widgets.js';
import { isMe } from './filter.js';

/** @typedef {Api['StewardSuspect']} Task */

/**
 * Gives tasks to a steward, or with a blank name frees them. It asks before taking any from someone else.
 * @type {(tasks: Pick<Task, 'id' | 'steward'>[], steward: string) => Promise<boolean>}
 */
export async function assign(tasks, steward) {
  const holders = new Set(tasks.flatMap((task) => (task.steward && !isMe(task.steward) ? task.steward : [])));
  const take = holders.size > 0;
  const question = h('p', `${[...holders].join(' and ')} may be working on this now, and could no longer decide it.`);
  if (take && !(await ask('Take from another steward?', question, { verb: 'Take', kind: 'danger' }))) return false;
  const holding = await post('/suspects/assign', {}, { tasks: tasks.map(({ id }) => id), steward, take });
  toast('completed', plural(tasks.length, 'task'), holding.steward ? ` assigned to ${holding.steward}.` : ' released.');
  return true;
}

/** @type {(tasks: Task[], stewards: string[] | null) => Promise<boolean>} */
function assignToSomeone(tasks, stewards) {
  const input = h('input', { name: 'steward', list: 'stewards', required: true, autofocus: true, autocomplete: 'off' });
  const known = h(
    'datalist',
    { id: 'stewards' },
    stewards?.map((name) => h('option', { value: name })),
  );
  const body = [field('Steward', input, 'The email address that they sign in with, or their token’s name.'), known];
  return ask(`Assign ${plural(tasks.length, 'task')}`, body, {
    verb: 'Assign',
    submit: (data) => assign(tasks, textOf(data, 'steward')),
  });
}

/** @type {(task: Task, same: boolean) => Child} */
function effect({ kind, record, matches }, same) {
  const names = (matches ?? []).map(nameOf);
  if (kind === 'split') return [nameOf(record), muted(same ? ' stays with ' : ' is split from '), names[0]];
  return [nameOf(record), same ? [muted(' merges into '), names[0]] : [muted(' is not '), names.join(' or ')]];
}

/** @type {(tasks: Task[], same: boolean) => Promise<boolean>} */
function decide(tasks, same) {
  // Naming the match makes sure that it is the one which the steward saw.
  const choices = tasks.map(({ id, matches }) => ({
    task: id,
    match: same || matches?.length === 1 ? matches?.[0].vid : undefined,
  }));
  const verb = same ? 'Accept' : 'Reject';
  const effects = h(
    'ul.effects',
    { tabindex: 0 },
    tasks.map((task) => h('li', effect(task, same))),
  );
  return askChange(`${verb} ${plural(tasks.length, 'task')}?`, effects, {
    verb,
    kind: 'danger',
    send: (_, reason) => post(same ? '/suspects/accept' : '/suspects/reject', {}, { tasks: choices, ...reason }),
    said: ({ skipped }) => [
      `${verb}ed ${plural(tasks.length - (skipped?.length ?? 0), 'task')}.`,
      skipped && ` Left ${plural(skipped.length, 'task')} open, whose records the others changed.`,
    ],
  });
}

/** The bar that appears once some tasks are ticked. */
export function bulkBar(/** @type {() => Task[]} */ ticked, /** @type {string[] | null} */ stewards) {
  /** @param {() => Promise<boolean>} handOver */
  const thenReload = (handOver) => async () => (await handOver()) && reload();
  return h(
    '.bulk',
    { role: 'group', 'aria-label': 'Ticked tasks' },
    h('b.tally'),
    button('Same: accept', () => decide(ticked(), true), 'primary'),
    button('Different: reject', () => decide(ticked(), false), 'danger'),
    button(
      'Assign to me',
      thenReload(() => assign(ticked(), 'me')),
    ),
    button(
      'Assign to…',
      thenReload(() => assignToSomeone(ticked(), stewards)),
    ),
    button(
      'Release',
      thenReload(() => assign(ticked(), '')),
    ),
  );
}
