// Charts are rows of bars, each with its figure beside it in text.
import { h } from './dom.js';
import { count } from './format.js';

/**
 * @typedef {{label: Child, value: number, figure: Child, tone?: string}} Bar
 * @typedef {[key: string, name: string, tone: string]} Part
 */

/** @type {(part: number, whole: number) => string} */
const percent = (part, whole) => `${(100 * part) / (whole || 1)}%`;

/** @type {<Row extends {label: Child, figure: Child}>(rows: Row[], track: (row: Row) => Child) => HTMLElement} */
const chart = (rows, track) =>
  h(
    '.chart',
    rows.map((row) => [h('span', row.label), track(row), h('span.number', row.figure)]),
  );

/** Bars drawn against the largest value. @param {Bar[]} rows */
export function bars(rows) {
  const most = Math.max(...rows.map((row) => row.value));
  return chart(rows, ({ value, tone = 'accent' }) =>
    h('.track', value > 0 && h('i', { class: tone, style: { width: percent(value, most) } })),
  );
}

/** Bars drawn left or right of zero. @param {Bar[]} rows */
export function signedBars(rows) {
  const most = Math.max(...rows.map((row) => Math.abs(row.value)));
  return chart(rows, ({ value }) =>
    h(
      '.track.signed',
      h('i', {
        class: value < 0 ? 'failed' : 'completed',
        style: { [value < 0 ? 'right' : 'left']: '50%', width: percent(Math.abs(value), 2 * most) },
      }),
    ),
  );
}

/** @type {(counts: Record<string, number>, parts: Part[]) => number} */
const totalOf = (counts, parts) => parts.reduce((sum, [key]) => sum + counts[key], 0);

/** A whole bar, split among parts. @type {(counts: Record<string, number>, parts: Part[]) => HTMLElement} */
export const splitTrack = (counts, parts) => {
  /** @param {Part} part */
  function piece([key, name, tone]) {
    const style = { width: percent(counts[key], totalOf(counts, parts)) };
    return counts[key] > 0 && h('i', { class: tone, title: `${name}: ${count(counts[key])}`, style });
  }
  return h('.track', parts.map(piece));
};

/**
 * A split bar for each row.
 * @param {{label: Child, counts: Record<string, number>}[]} rows
 * @param {Part[]} parts
 */
export function shares(rows, parts) {
  const totalled = rows.map((row) => ({ ...row, figure: count(totalOf(row.counts, parts)) }));
  return chart(totalled, ({ counts }) => splitTrack(counts, parts));
}

/** @param {Part[]} parts */
export const legend = (parts) =>
  h(
    '.legend',
    parts.map(([, name, tone]) => h('span', { class: tone }, name)),
  );
