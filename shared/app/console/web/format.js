const numbers = new Intl.NumberFormat();
const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** @param {number} [n] */
export const count = (n) => numbers.format(n ?? 0);

/** @type {(n: number, noun: string) => string} */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {string} time */
export const dateTime = (time) => dates.format(new Date(time));

/** @param {string} key */
export const baseName = (key) => key.split('/').findLast(Boolean) ?? '';

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * An error's words. A first word that may be a name, such as a field's or a file's, keeps its case.
 * @param {unknown} error
 */
export const messageOf = (error) =>
  (error instanceof Error ? error.message : String(error)).replace(/^(the|an?|there|this|no|you)\s/, capital);

/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const unitSeconds = [
  ['day', 86400],
  ['hour', 3600],
  ['minute', 60],
];

/** @param {string} time */
export function fromNow(time) {
  const seconds = (Date.parse(time) - Date.now()) / 1000;
  const unit = unitSeconds.find(([, size]) => Math.abs(seconds) >= size);
  if (unit) return relative.format(Math.round(seconds / unit[1]), unit[0]);
  return seconds > 5 ? 'within a minute' : 'just now';
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${Math.floor(seconds % 60)} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** The seconds that a job or a stage has taken so far. @param {{started?: string, ended?: string}} span */
export function secondsOf({ started, ended }) {
  if (!started) return 0;
  const end = ended ? Date.parse(ended) : Date.now();
  return Math.max(0, end - Date.parse(started)) / 1000;
}

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(n, 1)) / 3));
  return `${(n / 1000 ** power).toFixed(power ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** Rounds down to a tenth of a percent, so that 100% means all. @param {number} fraction */
export function share(fraction) {
  // The small addition keeps 0.29, which a computer holds as a little less, at 29%.
  const tenths = Math.floor(fraction * 1000 + 1e-9);
  return tenths === 0 && fraction > 0 ? '<0.1%' : `${numbers.format(tenths / 10)}%`;
}

/** A score in bits. @param {number} bits */
export const signed = (bits) => `${bits > 0 ? '+' : ''}${bits.toFixed(1)}`;
