// What the pages that show records have in common.
import { h } from './dom.js';
import { capital } from './format.js';
import { badge, recordLink } from './widgets.js';

/** @param {{name: string}} record */
export const nameOf = (record) => record.name || 'No name';

/** Whether two texts differ in no more than case and accents. @type {(a: string, b: string) => boolean} */
export const alike = (a, b) => collator.compare(a, b) === 0;
const collator = new Intl.Collator('en', { sensitivity: 'base' });

const acronyms = /\b(npi|hcp|hco|vid|id)(?=s?\b)/g;

/** The names that do not read well as they are. @type {Record<string, string>} */
const labels = {
  parenthco: 'Affiliation',
  customkey: 'Key',
  npi_num__v: 'NPI',
  parent_hco_vid__v: 'Organisation',
  parent_hco_status__v: 'Status',
  is_primary_relationship__v: 'Primary',
  record_merged_vid__v: 'Merged into',
  data_privacy_opt_out__v: 'Opt-out: withhold',
  data_privacy_opt_out__c: 'Opt-out: mask',
};

/** A field's or an object's name for people: 'addresses__v.postal_code__v' is 'Postal code'. @param {string} path */
export function label(path) {
  const name = path.replace(/^.*\./, '');
  if (Object.hasOwn(labels, name)) return labels[name];
  const words = name.replace(/__[vc]$/, '').replaceAll('_', ' ');
  return capital(words.replace(acronyms, (word) => word.toUpperCase()));
}

/** The statuses of keys and records. @type {Record<string, string>} */
export const statusWords = { A: 'active', I: 'inactive', SD: 'no longer sent' };

/** A label within a sentence. @param {string} name */
export const noun = (name) => label(name).replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());

/** @param {{state: string, inactive?: boolean}} record */
export const isInUse = ({ state, inactive }) => !inactive && ['VALID', 'UNDER_REVIEW'].includes(state);

/** @param {{state: string, inactive?: boolean}} record */
export function stateBadge({ state, inactive }) {
  if (state !== 'VALID') return badge('warning', state.toLowerCase().replaceAll('_', ' '));
  return inactive ? badge('warning', 'inactive') : badge('ok', 'valid');
}

/** A record's name, which leads to its page unless it is a row that has not joined the hub. */
export const nameLink = (/** @type {Api['StewardSummary']} */ record) =>
  record.state === 'WAITING' ? nameOf(record) : recordLink(record.vid, nameOf(record));

/** What tells a record from its namesakes. @param {Api['StewardSummary']} record */
export const particulars = ({ npi, place, country }) =>
  [npi && `NPI ${npi}`, [place, country].filter(Boolean).join(', ')].filter(Boolean).join(' · ');

/** How many of a record's keys a list shows. */
const keysShown = 3;

/** @param {Api['StewardSummary']} record */
export function keysOf({ keys }) {
  const all = keys ?? [];
  const more = all.length - keysShown;
  return [all.slice(0, keysShown).map((key) => h('small.mono', key)), more > 0 && h('small', `and ${more} more`)];
}
