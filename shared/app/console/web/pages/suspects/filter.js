// Which tasks a steward is working through. It is in the address of the list, and of each task opened from there.
import { go, href } from '../../address.js';
import { post } from '../../api.js';
import { caller } from '../../caller.js';
import { h } from '../../dom.js';
import { field, select } from '../../forms.js';
import { label } from '../../records.js';

/** @typedef {Omit<Arguments<'get', '/suspects'>, 'offset' | 'limit'>} Filter */

const narrowing = ['object', 'kind', 'rule', 'job', 'min_score', 'max_score'];
const names = ['text', 'steward', 'order', ...narrowing];

/** @param {Visit['parameters']} parameters */
export const filterIn = (parameters) =>
  /** @type {Filter} */ (Object.fromEntries(names.map((name) => [name, parameters[name]])));

/** Claims the next free task, and resolves to its address, or to null if there is none. */
export async function nextAddress(/** @type {Filter} */ filter, from = 0, back = false) {
  const { id } = await post('/suspects/next', { ...filter, from, back });
  return id ? href(['suspects', id], filter) : null;
}

/** @param {string} [steward] */
export const isMe = (steward) => steward?.toLowerCase() === caller.name?.toLowerCase();

/** @type {(filter: Filter, page: Api['StewardTaskPage']) => HTMLElement} */
export function filterForm(filter, { objects, rules, jobs, stewards }) {
  /** @type {Query} */
  const given = filter;
  /** @type {(title: string, name: string, choices: string[][]) => Child} */
  function choose(title, name, choices) {
    const chosen = String(given[name] ?? '');
    // What the address asks for is shown, even when no task has it any more.
    const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
    return field(title, select({ name, onchange: apply }, all, chosen));
  }
  /** @type {(values: (string | number)[] | null, text?: (value: string) => string) => string[][]} */
  const anyOf = (values, text = String) => [['', 'Any'], ...(values ?? []).map(String).map((v) => [v, text(v)])];
  /** @type {(title: string, name: string) => Child} */
  const score = (title, name) =>
    field(title, h('input', { name, type: 'number', step: 'any', value: String(given[name] ?? '') }));
  const others = (stewards ?? []).filter((name) => !isMe(name)).map((name) => [name, name]);
  const isNarrowed = narrowing.some((name) => given[name]);
  const form = h(
    'form.filters',
    { role: 'search', onsubmit: apply },
    h(
      '.row',
      field(
        'Record',
        h('input', { name: 'text', type: 'search', value: filter.text, placeholder: 'Name, NPI or key' }),
      ),
      choose('Steward', 'steward', [['', 'Anyone'], ['me', 'Me'], ['nobody', 'Nobody'], ...others]),
      choose('Order', 'order', [
        ['', 'Oldest first'],
        ['newest', 'Newest first'],
        ['highest', 'Highest score'],
        ['lowest', 'Lowest score'],
      ]),
      h('button', 'Apply'),
    ),
    h(
      'details',
      { open: isNarrowed },
      h('summary', 'More filters'),
      h(
        '.row',
        choose('Object', 'object', anyOf(objects, label)),
        choose('Kind', 'kind', [
          ['', 'Any'],
          ['match', 'Two records may be one'],
          ['split', 'One record may be two'],
        ]),
        choose('Rule', 'rule', anyOf(rules)),
        choose('Job', 'job', anyOf(jobs)),
        score('Score from', 'min_score'),
        score('Score to', 'max_score'),
      ),
    ),
  );
  /** @param {Event} event */
  function apply(event) {
    event.preventDefault();
    const data = new FormData(form);
    go(href(['suspects'], Object.fromEntries(names.map((name) => [name, String(data.get(name)).trim()]))));
  }
  return form;
}
