import { href } from '../address.js';
import { get } from '../api.js';
import { isAtLeast } from '../caller.js';
import { h } from '../dom.js';
import { plural } from '../format.js';
import { isInUse, label, nameOf, stateBadge } from '../records.js';
import { badge, button, heading, notice, panel, when } from '../widgets.js';
import { childPanels } from './record/children.js';
import { addValue, optOut, optOutFields, retire } from './record/correct.js';
import { historyPanel } from './record/history.js';
import { keysPanel } from './record/keys.js';
import { merge } from './record/merge.js';
import { organisationPanels } from './record/organisation.js';
import { valuesTable } from './record/values.js';

/** @param {Api['StewardProfile']} record */
function protectionNotice({ withheld, masked, protection_inherited: inherited }) {
  if (!withheld && !masked) return null;
  const effect = withheld ? 'withheld from' : 'masked in';
  const reason = inherited ? 'it may be the same person as a record that has opted out' : 'it has opted out';
  return notice('warning', `This record is ${effect} exports, because ${reason}.`);
}

/** @type {(vid: string, signal: AbortSignal) => Promise<Child>} */
async function tasksNotice(vid, signal) {
  const { suspects, total } = await get('/suspects', { text: vid, limit: 1 }, signal);
  if (!suspects?.length) return null;
  const address = total === 1 ? href(['suspects', suspects[0].id]) : href(['suspects'], { text: vid });
  return notice('accent', 'This record is in ', h('a', { href: address }, plural(total, 'open task')), '.');
}

/** @type {(record: Api['StewardProfile'], forms: Api['StewardForms']) => Child} */
const actions = (record, forms) => [
  button('Merge with…', () => merge(record)),
  optOutFields(record, forms).length > 0 && button('Opt out', () => optOut(record, forms)),
  isInUse(record) && button('Retire', () => retire(record, forms)),
];

/** @param {Visit} visit */
export async function recordPage(visit) {
  const { id, signal } = visit;
  // Whatever changes a record needs the forms, so a reader, who gets none, is offered no change.
  const [record, forms] = await Promise.all([
    get('/records/{ref}', { ref: id }, signal),
    isAtLeast('steward') ? get('/forms', {}, signal) : undefined,
  ]);
  const [tasks, organisation, history] = await Promise.all([
    forms && tasksNotice(record.vid, signal),
    organisationPanels(record, visit),
    historyPanel(record, visit),
  ]);
  const values = panel(
    'Values and their sources',
    valuesTable(record, forms),
    forms && button('Add a value', () => addValue(record, forms)),
  );
  const children = childPanels(record, forms);
  return [
    heading(nameOf(record), {
      beside: [badge('accent', label(record.object)), stateBadge(record)],
      below: [h('span.mono', record.vid), ' · modified ', when(record.modified)],
      actions: forms && actions(record, forms),
    }),
    record.merged_from && notice('accent', `Record ${record.merged_from} was merged into this one.`),
    protectionNotice(record),
    record.awaiting_parents &&
      notice('warning', `These parents have not been loaded yet: ${record.awaiting_parents.join(', ')}`),
    tasks,
    h(
      '.with-aside',
      h('.stack', values, record.object === 'hco' ? [organisation, children] : [children, organisation]),
      h('.stack', keysPanel(record, Boolean(forms)), history),
    ),
  ];
}
