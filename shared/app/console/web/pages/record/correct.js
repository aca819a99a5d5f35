// The dialogs that change a record's values.
import { post } from '../../api.js';
import { askChange } from '../../changes.js';
import { fill, h, textOf } from '../../dom.js';
import { field, select } from '../../forms.js';
import { choice } from '../../picker.js';
import { label, nameOf, noun } from '../../records.js';
import { muted } from '../../widgets.js';
import { control, fieldsOf, filledIn, formOf } from './controls.js';

/**
 * @typedef {Pick<Api['StewardRecord'], 'vid' | 'object' | 'fields'>} Target An entity or a child.
 * @typedef {Api['StewardForms']} Forms
 */

const outranks = 'A correction outranks every source, now and in later loads, until it is withdrawn.';

/** @type {(record: Target, name: string) => string} */
export const valueOf = (record, name) => record.fields?.find((f) => f.name === name)?.value ?? '';

/** @type {(record: Target, corrections: Api['StewardCorrection'][], reason: object) => Promise<{revision: number}>} */
const save = (record, corrections, reason) =>
  post('/records/{ref}/corrections', { ref: record.vid }, { corrections, ...reason });

/** @type {(record: Target, forms: Forms, definition: Api['StewardFormField']) => Promise<boolean>} */
export function correct(record, forms, definition) {
  const { name } = definition;
  const input = control(forms, definition, valueOf(record, name), true);
  // A text box drops line breaks, so the value is compared as the box first had it.
  const before = input.querySelector('input')?.value ?? valueOf(record, name);
  return askChange(`Correct ${noun(name)}`, [input, muted(outranks)], {
    verb: 'Save',
    async send(data, reason) {
      const value = textOf(data, name).trim();
      // Saving the same value would pin it against later loads.
      return value === before.trim() ? { revision: 0 } : save(record, [{ field: name, value }], reason);
    },
    said: () => `${label(name)} corrected.`,
  });
}

/** Fills a field that no source has a value for. @type {(record: Target, forms: Forms) => Promise<boolean>} */
export function addValue(record, forms) {
  const empty = fieldsOf(forms, record.object).filter(({ name }) => !valueOf(record, name));
  const [first] = empty.filter(({ type }) => type === 'text').concat(empty);
  const fields = select(
    { autofocus: true },
    empty.map(({ name }) => [name, label(name)]),
    first?.name,
  );
  const input = h('div');
  const chosen = () => empty.filter(({ name }) => name === fields.value);
  const showInput = () =>
    fill(
      input,
      chosen().map((definition) => control(forms, definition)),
    );
  fields.addEventListener('change', showInput);
  return askChange('Add a value', [field('Field', fields), showInput(), muted(outranks)], {
    verb: 'Save',
    async send(data, reason) {
      const corrections = filledIn(data, chosen());
      if (!corrections.length) throw new Error('First give the field a value.');
      return save(record, corrections, reason);
    },
    said: () => `${label(fields.value)} added.`,
  });
}

/** @type {(record: Target, field: Api['StewardField']) => Promise<boolean>} */
export function withdraw(record, { name, sources }) {
  const hasSource = sources?.some(({ system }) => system !== stewardSystem);
  const effect = hasSource ? 'The sources will decide its value again.' : 'No source has a value, so it will be blank.';
  return askChange(`Withdraw the correction to ${noun(name)}?`, h('p', effect), {
    verb: 'Withdraw',
    send: (_, reason) => post('/records/{ref}/withdraw', { ref: record.vid }, { fields: [name], ...reason }),
    said: () => 'Correction withdrawn.',
  });
}

export const stewardSystem = '(steward)';

/**
 * Asks which of some corrections to make, each given as [field, value, title, effect].
 * @type {(record: Target, title: string, options: string[][], verb: string, said: string) => Promise<boolean>}
 */
function chooseCorrection(record, title, options, verb, said) {
  const choices = options.map(([, , name, effect], i) =>
    choice({ name: 'option', value: i, checked: !i }, name, effect),
  );
  return askChange(title, h('.choices', { role: 'radiogroup', 'aria-label': verb }, choices), {
    verb,
    kind: 'danger',
    send(data, reason) {
      const [name, value] = options[Number(textOf(data, 'option'))];
      return save(record, [{ field: name, value }], reason);
    },
    said: () => said,
  });
}

const optOuts = [
  ['data_privacy_opt_out__v', 'Y', 'Withhold the record', 'Exports leave it out, and readers cannot find it.'],
  ['data_privacy_opt_out__c', 'Y', 'Mask the record', 'Exports and readers get it without its personal values.'],
];

/** The opt-outs that the record's object has, and the record does not. */
export const optOutFields = (/** @type {Target} */ record, /** @type {Forms} */ forms) =>
  optOuts.filter(
    ([name]) => fieldsOf(forms, record.object).some((f) => f.name === name) && valueOf(record, name) !== 'Y',
  );

/** @type {(record: Api['StewardProfile'], forms: Forms) => Promise<boolean>} */
export const optOut = (record, forms) =>
  chooseCorrection(record, `Opt ${nameOf(record)} out?`, optOutFields(record, forms), 'Opt out', 'Opted out.');

/** @type {(record: Api['StewardProfile'], forms: Forms) => Promise<boolean>} */
export function retire(record, forms) {
  const options = [
    [formOf(forms, record.object)?.status ?? '', 'I', 'Inactive', 'It is real, but has retired, closed or died.'],
    ['record_state__v', 'INVALID', 'Invalid', 'It describes nobody real. Loads no longer match it.'],
    ['record_state__v', 'DELETED', 'Deleted', 'It should not be in the hub. Loads no longer match it.'],
  ];
  return chooseCorrection(record, `Retire ${nameOf(record)}?`, options, 'Retire', 'Retired.');
}
