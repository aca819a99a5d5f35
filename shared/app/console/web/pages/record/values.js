// A record's or a child's master values, each with where it came from.
import { h } from '../../dom.js';
import { dateTime } from '../../format.js';
import { alike, label, nameLink, noun } from '../../records.js';
import { button, list, muted, unseen } from '../../widgets.js';
import { fieldsOf } from './controls.js';
import { correct, stewardSystem, withdraw } from './correct.js';
import { keyBadge } from './keys.js';

/** @typedef {Pick<Api['StewardRecord'], 'vid' | 'object' | 'fields' | 'parent'>} Shown */

/** Who gave a value: a steward, or a source's key. @param {Api['StewardSource']} source */
function giver({ system, key, via, key_status: status, changed }) {
  const title = `Changed ${dateTime(changed.time)}`;
  if (system === stewardSystem) return h('span.steward', { title }, changed.actor);
  return [h('span.mono', { title }, key ?? via ?? system), status && status !== 'A' && [' ', keyBadge(status)]];
}

/** @param {Api['StewardField']} field */
function winner({ sources }) {
  const won = sources?.find((source) => source.won);
  return won ? [giver(won), h('small', won.why)] : muted('the hub');
}

/** @param {Api['StewardField']} field */
const others = ({ value, sources }) =>
  sources
    ?.filter((source) => !source.won)
    .map((source) =>
      h(
        '.other',
        giver(source),
        h('small', alike(source.value, value) ? 'agrees' : [h('mark', source.value || 'blank'), ` ${source.why}`]),
      ),
    );

/** @type {(record: Shown, field: Api['StewardField']) => Child} */
function masterValue({ parent }, { value }) {
  if (parent?.vid === value) return h('b', nameLink(parent));
  return value ? h('b', value) : muted('blank');
}

/** @type {(record: Shown, forms: Api['StewardForms'], field: Api['StewardField']) => Child} */
function edits(record, forms, field) {
  const definition = fieldsOf(forms, record.object).find(({ name }) => name === field.name);
  if (!definition) return null;
  const isCorrected = field.sources?.some(({ system }) => system === stewardSystem);
  const which = () => unseen(` ${noun(field.name)}`);
  return h(
    '.edits',
    button(['Correct', which()], () => correct(record, forms, definition), 'link'),
    isCorrected && button(['Withdraw', which()], () => withdraw(record, field), 'link'),
  );
}

/** @type {(record: Shown, forms?: Api['StewardForms']) => Child} */
export function valuesTable(record, forms) {
  /** @type {Column<Api['StewardField']>[]} */
  const columns = [
    ['Field', (field) => h('span.muted', { title: field.name }, label(field.name))],
    ['Master value', (field) => masterValue(record, field), 'value'],
    ['From', winner],
  ];
  if (record.fields?.some((field) => others(field)?.length)) columns.push(['Other sources', others]);
  if (forms) columns.push(['', (field) => edits(record, forms, field), 'edit']);
  return h('.lineage', list(columns, record.fields, 'It has no values.'));
}
