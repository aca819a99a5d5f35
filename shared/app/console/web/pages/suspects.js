// The list of open tasks.
import { go, here, href } from '../address.js';
import { get } from '../api.js';
import { h } from '../dom.js';
import { count, plural, signed } from '../format.js';
import { label, nameOf, particulars } from '../records.js';
import { badge, button, empty, heading, jobLink, list, muted, pager, panel, toast } from '../widgets.js';
import { bulkBar } from './suspects/bulk.js';
import { filterForm, filterIn, isMe, nextAddress } from './suspects/filter.js';

const size = 25;

/** @typedef {Api['StewardSuspect']} Task */

/** @param {Task} task */
function holder({ steward, claimed_until: until }) {
  if (!steward) return null;
  return [isMe(steward) ? badge('accent', 'you') : steward, h('small', until ? 'reviewing' : 'assigned')];
}

/** @param {Task} task */
function bestMatch({ kind, matches }) {
  const [best, ...others] = matches ?? [];
  return [
    nameOf(best),
    kind === 'split' && [' ', badge('warning', 'in the same record')],
    others.length > 0 && [' ', badge('plain', `+${others.length} more`)],
    h('small', particulars(best)),
  ];
}

/** @type {(filter: Query) => Column<Task>[]} */
function columns(filter) {
  /** @param {Task} task */
  const title = ({ id, record, object }) =>
    h(
      '.task',
      h('label.tick', h('input', { type: 'checkbox', name: 'task', value: id, 'aria-label': `Task ${id}` })),
      h(
        'div',
        h('b', h('a', { href: href(['suspects', id], filter) }, nameOf(record))),
        h('small', `Task ${id} · ${label(object)} · ${particulars(record)}`),
      ),
    );
  return [
    ['Record', title],
    ['May be', bestMatch],
    ['Score', ({ matches }) => matches?.slice(0, 1).map(({ score }) => score !== null && signed(score)), 'number'],
    ['Found by', ({ matches }) => matches?.slice(0, 1).map(({ rule, job }) => [rule, h('small', jobLink(job))])],
    ['Steward', holder],
  ];
}

/** @type {(page: Api['StewardTaskPage'], filter: Query, offset: number) => Child} */
function tasksPanel({ suspects, total, stewards }, filter, offset) {
  const tasks = suspects ?? [];
  const none = ['No open task fits. ', h('a', { href: href(['suspects']) }, 'Show them all')];
  const form = h('form.tasks', list(columns(filter), tasks, none));
  function ticked() {
    const ids = new FormData(form).getAll('task').map(Number);
    return tasks.filter(({ id }) => ids.includes(id));
  }
  function tickAll() {
    const checked = ticked().length < tasks.length;
    for (const box of form.querySelectorAll('input')) box.checked = checked;
  }
  const pages = pager({ offset, size, total, shown: tasks.length }, (next) => here({ offset: next }));
  const tickButton = tasks.length > 0 && button('Tick all or none', tickAll);
  return h('.stack.queue', panel(plural(total, 'task'), [form, pages], tickButton), bulkBar(ticked, stewards));
}

/** @param {Visit} visit */
export async function suspectsPage({ parameters, signal }) {
  const filter = filterIn(parameters);
  let offset = Number(parameters.offset ?? 0);
  let page = await get('/suspects', { ...filter, offset, limit: size }, signal);
  if (offset >= page.total && page.total > 0) {
    // The last page's tasks have been decided.
    offset = size * Math.floor((page.total - 1) / size);
    page = await get('/suspects', { ...filter, offset, limit: size }, signal);
  }
  if (!page.open) return [heading('Suspects'), panel(null, empty('No match is waiting for review.'))];
  async function review() {
    const address = await nextAddress(filter);
    if (address) go(address);
    else toast('warning', 'Other stewards have all of these tasks.');
  }
  return [
    heading('Suspects', {
      below: muted(`${count(page.open)} open. Reviewing a task claims it, so that no other steward is handed it.`),
      actions: page.total > 0 && button('Start reviewing', review, 'primary'),
    }),
    filterForm(filter, page),
    tasksPanel(page, filter, offset),
  ];
}
