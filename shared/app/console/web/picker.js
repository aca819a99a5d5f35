// Choosing another record, inside a dialog.
import { get } from './api.js';
import { fill, h, textOf } from './dom.js';
import { count, messageOf } from './format.js';
import { field } from './forms.js';
import { nameOf, particulars } from './records.js';
import { muted, notice } from './widgets.js';

const size = 6;
/** How long typing must pause before a search, in milliseconds. */
const typingPause = 250;

/**
 * One of several options, with a line of detail.
 * @type {(attributes: Attributes, title: Child, detail?: Child) => HTMLElement}
 */
export const choice = (attributes, title, detail) =>
  h('label.choice', h('input', { type: 'radio', ...attributes }), h('span', h('b', title), h('small', detail)));

/**
 * A search box, and the records that it finds to choose from.
 * @param {string} title
 * @param {{object?: string, except: string[]}} among
 */
export function recordPicker(title, { object, except }) {
  const results = h('.choices', { role: 'group', 'aria-label': 'Records found', 'aria-live': 'polite' });
  const input = h('input', { type: 'search', autofocus: true, placeholder: 'Name, NPI, VID or key', oninput });
  let timer = 0;
  function oninput() {
    // What was chosen for other text must not be saved unseen.
    fill(results);
    clearTimeout(timer);
    timer = setTimeout(search, typingPause);
  }
  async function search() {
    const text = input.value.trim();
    const content = text && (await options(text).catch((error) => notice('failed', messageOf(error))));
    if (text === input.value.trim()) fill(results, content);
  }
  /** @param {string} text */
  async function options(text) {
    const { records, total } = await get('/records', { text, object, limit: size });
    const found = (records ?? []).filter(({ vid, merged_into: winner }) => !except.includes(vid) && !winner);
    if (!found.length) return muted('No other record fits.');
    return [
      found.map((record) =>
        choice({ name: 'picked', value: record.vid, checked: found.length === 1 }, nameOf(record), [
          particulars(record),
          ` · ${record.keys?.[0] ?? record.vid}`,
        ]),
      ),
      total > size && muted(`${count(total)} records fit. Add a word to see others.`),
    ];
  }
  return [field(title, input), results];
}

/** The VID that was chosen in a form's recordPicker. @param {FormData} data */
export function picked(data) {
  const vid = textOf(data, 'picked');
  if (!vid) throw new Error('First search for a record, and choose it.');
  return vid;
}
