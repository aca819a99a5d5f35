// The records that a load of some typed values would match. The values are in the address.
import { go, href } from '../address.js';
import { hasStatus, post } from '../api.js';
import { caller } from '../caller.js';
import { h } from '../dom.js';
import { messageOf, signed } from '../format.js';
import { besideForm, field, form, select } from '../forms.js';
import { label, nameOf } from '../records.js';
import { scoreBars } from '../scores.js';
import { adviceBadge, badge, empty, facts, notice, panel, recordLink } from '../widgets.js';

const country = 'primary_country__v';

/** The fields that people most often know, in the order of an envelope. The others are folded away. */
const usual = [
  'first_name__v',
  'last_name__v',
  'corporate_name__v',
  'npi_num__v',
  'address_line_1__v',
  'locality__v',
  'administrative_area__v',
  'postal_code__v',
  country,
];

/** @param {string} path */
const placeOf = (path) => usual.indexOf(path.replace(/^addresses__v\./, ''));

/** @param {Api['StewardFound']} found */
function candidate(found) {
  return panel(
    found.directory ? nameOf(found) : recordLink(found.vid, nameOf(found)),
    [
      facts([
        ['NPI', found.npi],
        ['Place', [found.place, found.country].filter(Boolean).join(', ')],
        ['Key', h('span.mono', found.keys?.[0])],
        ['Rule', found.rule],
        ['Score', found.score !== undefined && `${signed(found.score)} bits`],
      ]),
      scoreBars(found.evidence ?? []),
    ],
    [found.directory && badge('plain', 'only in a directory'), adviceBadge(found.advice)],
  );
}

/** @param {Api['StewardLookup']} lookup @param {AbortSignal} signal */
async function results(lookup, signal) {
  if (Object.keys(lookup.fields).every((name) => name === country)) {
    return panel(null, empty('Fill in what you know. The more there is, the surer the answer.'));
  }
  try {
    const { matches } = await post('/match', {}, lookup, signal);
    return matches?.length ? matches.map(candidate) : panel(null, empty('No record matches.'));
  } catch (error) {
    if (!hasStatus(error, 400, 422)) throw error;
    return notice('failed', messageOf(error));
  }
}

/** @param {Visit} visit @param {Api['MatchOptions']} options */
export async function lookupView({ parameters, signal }, { entities }) {
  const entity = entities?.find(({ name }) => name === parameters.object) ?? entities?.[0];
  if (!entities || !entity) return panel(null, empty('No object has match settings. Add them to tributary.yaml.'));
  const paths = entity.fields ?? [];
  const fields = Object.fromEntries(paths.flatMap((path) => (parameters[path] ? [[path, parameters[path]]] : [])));
  const lastCountry = `country ${caller.hub.identity}`;

  /** @param {string} path */
  function input(path) {
    const isCountry = path === country;
    const value = fields[path] ?? (isCountry && localStorage.getItem(lastCountry));
    const control = h('input', { name: path, value, required: isCountry, autocomplete: 'off' });
    return field(label(path), control, isCountry && 'Required, such as US');
  }
  /** @param {FormData} data */
  function submit(data) {
    localStorage.setItem(lastCountry, String(data.get(country)));
    go(href(['match'], Object.fromEntries([...data].map(([name, value]) => [name, String(value).trim()]))));
  }
  const objects = select(
    { name: 'object' },
    entities.map(({ name }) => [name, label(name)]),
    entity.name,
  );
  objects.addEventListener('change', () => go(href(['match'], { object: objects.value })));
  const common = paths.filter((path) => placeOf(path) >= 0).sort((a, b) => placeOf(a) - placeOf(b));
  const others = paths.filter((path) => placeOf(path) < 0);
  const open = common.length === 1 || others.some((path) => fields[path]);
  const values = form(
    submit,
    [
      field('Look among', objects),
      h('.values', common.map(input)),
      others.length > 0 && h('details', { open }, h('summary', 'More fields'), h('.values', others.map(input))),
    ],
    h('button.primary', 'Find matches'),
  );
  const found = await results({ object: entity.name, fields }, signal);
  return besideForm(values, h('.stack', { 'aria-live': 'polite' }, found));
}
