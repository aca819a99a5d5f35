// The control for typing each kind of field, which offers its codes or says its format.
import { h } from '../../dom.js';
import { field, select } from '../../forms.js';
import { label } from '../../records.js';

/** @type {(forms: Api['StewardForms'], object: string) => Api['StewardForm'] | undefined} */
export const formOf = (forms, object) => forms.objects?.find(({ name }) => name === object);

/** The fields of an object that can be corrected. */
export const fieldsOf = (/** @type {Api['StewardForms']} */ forms, /** @type {string} */ object) =>
  formOf(forms, object)?.fields ?? [];

const yesOrNo = [
  { code: 'Y', label: 'Yes' },
  { code: 'N', label: 'No' },
];

/** How many codes a hint lists. */
const codesInHint = 30;

/** @type {(definition: Api['StewardFormField'], codes?: Api['StewardCode'][] | null) => string} */
function hint({ name, type, multi }, codes) {
  const listed = codes?.slice(0, codesInHint).map(({ code }) => code);
  const parts = [
    name === 'npi_num__v' && 'In the US, 10 digits.',
    type === 'number' && 'A number, such as 12.5.',
    type === 'date' && 'A date, written YYYY-MM-DD.',
    multi && 'Separate several with commas.',
    listed && `The codes include ${listed.join(', ')}.`,
  ];
  return parts.filter(Boolean).join(' ');
}

/**
 * @param {Api['StewardForms']} forms
 * @param {Api['StewardFormField']} definition
 * @param {string} value
 */
export function control(forms, definition, value = '', autofocus = false) {
  const { name, type, multi, required } = definition;
  const codes = type === 'boolean' ? yesOrNo : forms.codes[definition.codes ?? ''];
  const attributes = { name, required, autofocus };
  if (!codes || multi) {
    return field(label(name), h('input', { ...attributes, value, autocomplete: 'off' }), hint(definition, codes));
  }
  const choices = codes.map((c) => [c.code, c.label && c.label !== c.code ? `${c.label} (${c.code})` : c.code]);
  choices.sort(([, a], [, b]) => a.localeCompare(b));
  // A code that is no longer active stays on the records that have it.
  if (value && !codes.some(({ code }) => code === value)) choices.unshift([value, value]);
  return field(label(name), select(attributes, [['', '(blank)'], ...choices], value));
}

/** What has been filled in for some fields. */
export const filledIn = (/** @type {FormData} */ data, /** @type {Api['StewardFormField'][]} */ fields) =>
  fields.map(({ name }) => ({ field: name, value: String(data.get(name) ?? '').trim() })).filter(({ value }) => value);
