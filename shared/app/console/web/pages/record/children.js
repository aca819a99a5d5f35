// A record's affiliations, addresses and other children.
import { post } from '../../api.js';
import { askChange } from '../../changes.js';
import { h } from '../../dom.js';
import { picked, recordPicker } from '../../picker.js';
import { isInUse, label, nameLink, nameOf, noun, stateBadge } from '../../records.js';
import { badge, button, muted, panel, unseen } from '../../widgets.js';
import { control, fieldsOf, filledIn, formOf } from './controls.js';
import { addValue, valueOf } from './correct.js';
import { valuesTable } from './values.js';

/**
 * @typedef {Api['StewardProfile']} Owner
 * @typedef {Api['StewardRecord']} Kid
 * @typedef {Api['StewardForms']} Forms
 */

/** @type {(object: string, except: string[]) => Child} */
const parentPicker = (object, except) =>
  object === 'parenthco' ? recordPicker('Organisation', { object: 'hco', except }) : recordPicker('Parent', { except });

/** @type {(owner: Owner, forms: Forms, form: Api['StewardForm']) => Promise<boolean>} */
function add(owner, forms, { name: object, kind, status }) {
  const fields = fieldsOf(forms, object).filter(({ name }) => name !== status && name !== 'record_state__v');
  const hasParent = kind === 'relationship';
  const controls = fields.map((definition, i) => control(forms, definition, '', !i && !hasParent));
  return askChange(`New ${noun(object)}`, [hasParent && parentPicker(object, [owner.vid]), h('.fields', controls)], {
    verb: 'Add',
    async send(data, reason) {
      const child = { object, parent: hasParent ? picked(data) : undefined, values: filledIn(data, fields) };
      return post('/records/{ref}/children', { ref: owner.vid }, { ...child, ...reason });
    },
    said: () => `${label(object)} added.`,
  });
}

/** @type {(owner: Owner, child: Kid, parent: Api['StewardSummary']) => Promise<boolean>} */
function move(owner, child, parent) {
  const effect = muted(`The one with ${nameOf(parent)} ends, whatever its sources say.`);
  return askChange(`Move the ${noun(child.object)}`, [parentPicker(child.object, [owner.vid, parent.vid]), effect], {
    verb: 'Move',
    send: async (data, reason) =>
      post('/affiliations/{vid}/move', { vid: child.vid }, { parent: picked(data), ...reason }),
    said: () => `${label(child.object)} moved.`,
  });
}

/** @type {(child: Kid, parent: Api['StewardSummary']) => Promise<boolean>} */
function end(child, parent) {
  const effect = h('p', 'It stays on the record as inactive, whatever its sources say.');
  return askChange(`End the ${noun(child.object)} with ${nameOf(parent)}?`, effect, {
    verb: 'End',
    kind: 'danger',
    send: (_, reason) => post('/affiliations/{vid}/end', { vid: child.vid }, reason),
    said: () => `${label(child.object)} ended.`,
  });
}

/** A child's values in a line, without those that its badges give. @param {Kid} child */
function line({ fields, parent }) {
  const told = /status|^record_state__v$|^is_primary_|^parent_/;
  const values = (fields ?? []).filter(({ name, value }) => value && !told.test(name)).map(({ value }) => value);
  return parent ? [h('b', nameLink(parent)), ' ', muted(values.join(', '))] : h('b', values.join(', ') || 'No values');
}

/** @type {(owner: Owner, child: Kid, forms?: Forms) => Child} */
function childRow(owner, child, forms) {
  const { parent } = child;
  const isPrimary = valueOf(child, 'is_primary_relationship__v') === 'Y';
  const edits = forms &&
    parent &&
    isInUse(child) && [
      button(['Move', unseen(` from ${nameOf(parent)}`)], () => move(owner, child, parent)),
      button(['End', unseen(` at ${nameOf(parent)}`)], () => end(child, parent)),
    ];
  const state = !isInUse(child) && (parent && child.inactive ? badge('plain', 'ended') : stateBadge(child));
  return h(
    '.child',
    h('header', h('div', line(child), ' ', isPrimary && badge('accent', 'primary'), state), h('.actions', edits)),
    h(
      'details',
      { 'data-key': child.vid },
      h('summary', forms ? 'Sources and corrections' : 'Sources'),
      valuesTable(child, forms),
      h('footer', h('span.mono.muted', child.vid), forms && button('Add a value', () => addValue(child, forms))),
    ),
  );
}

/** @type {Record<string, string>} */
const titles = { parenthco: 'Affiliations', address: 'Addresses', license: 'Licenses' };

/** @type {(owner: Owner, forms?: Forms) => Child} */
export function childPanels(owner, forms) {
  const byObject = Map.groupBy(owner.children ?? [], ({ object }) => object);
  const addable = forms?.objects?.filter(({ kind }) => kind !== 'entity') ?? [];
  /** @param {string} object */
  function addButton(object) {
    const form = forms && formOf(forms, object);
    return form && button(`Add ${noun(object)}`, () => add(owner, forms, form));
  }
  const affiliationsFirst = [...byObject].sort(([a], [b]) => Number(b === 'parenthco') - Number(a === 'parenthco'));
  const panels = affiliationsFirst.map(([object, children]) => {
    const inUseFirst = children.toSorted((a, b) => Number(isInUse(b)) - Number(isInUse(a)));
    const rows = inUseFirst.map((child) => childRow(owner, child, forms));
    return panel(titles[object] ?? label(object), rows, addButton(object));
  });
  const lacking = addable.filter(({ name }) => !byObject.has(name));
  return [
    panels,
    h(
      '.actions',
      lacking.map(({ name }) => addButton(name)),
    ),
  ];
}
