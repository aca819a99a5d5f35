// What the pages that show records have in common.
import { capital } from './format.js';
import { badge } from './widgets.js';

/** @param {{name: string}} record */
export const nameOf = (record) => record.name || 'No name';

/** Whether two texts differ in no more than case and accents. @type {(a: string, b: string) => boolean} */
export const alike = (a, b) => collator.compare(a, b) === 0;
const collator = new Intl.Collator('en', { sensitivity: 'base' });

const acronyms = /\b(npi|hcp|hco|vid|id)(?=s?\b)/g;

/** 'addresses__v.postal_code__v' is 'Postal code'. @param {string} name */
export const label = (name) =>
  capital(
    name
      .replace(/^.*\.|__[vc]\b/g, '')
      .replaceAll('_', ' ')
      .replace(acronyms, (word) => word.toUpperCase()),
  );

/** @type {Record<string, string>} */
const objectNames = { parenthco: 'Affiliation', customkey: 'Key' };

/** @param {string} name */
export const objectLabel = (name) => (Object.hasOwn(objectNames, name) ? objectNames[name] : label(name));

/** @param {{state: string}} record */
export const stateBadge = ({ state }) =>
  badge(state === 'VALID' ? 'ok' : 'warning', state.toLowerCase().replaceAll('_', ' '));
