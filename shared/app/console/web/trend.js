// Line charts of one figure over time.
import { h, svg } from './dom.js';
import { dateTime } from './format.js';

/**
 * @typedef {{time: string, value: number}} Sample
 * @typedef {{samples: Sample[], format: (value: number) => string, low: number, high: number}} Series
 */

const day = 86_400_000;
const days = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });
const hours = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
/** With more samples than this, their dots would hide the line. */
const mostDots = 40;

/** Places samples in a square of 100, with the newest at the right. @param {Series} series */
function placed({ samples, low, high }) {
  const times = samples.map(({ time }) => Date.parse(time));
  const span = times[times.length - 1] - times[0];
  return samples.map((sample, i) => ({
    ...sample,
    x: span ? (100 * (times[i] - times[0])) / span : 100,
    y: 100 - (100 * (sample.value - low)) / (high - low || 1),
  }));
}

/** The line alone. A single sample is drawn as a level one. @param {Series} series */
export function sparkline(series) {
  const points = placed(series);
  const line = [{ x: 0, y: points[0].y }, ...points].map(({ x, y }) => `${x},${y}`).join(' ');
  const dots = points.length > mostDots ? points.slice(-1) : points;
  return h(
    '.plot',
    { 'aria-hidden': 'true' },
    svg(
      'svg',
      { viewBox: '0 0 100 100', preserveAspectRatio: 'none' },
      svg('polygon', { points: `0,100 ${line} 100,100` }),
      svg('polyline', { points: line, class: points.length === 1 && 'lone' }),
    ),
    dots.map(({ x, y, time, value }) =>
      h('i', { title: `${series.format(value)} on ${dateTime(time)}`, style: { left: `${x}%`, top: `${y}%` } }),
    ),
  );
}

/** The line with its scales. @param {Series} series */
export function trend(series) {
  const { samples, format, low, high } = series;
  const first = Date.parse(samples[0].time);
  const last = Date.parse(samples[samples.length - 1].time);
  const times = Date.now() - first < day ? hours : days;
  const labels = [first, (first + last) / 2, last].map((time) => times.format(time));
  const ticks = [...new Set(labels)];
  return h(
    '.trend',
    { 'aria-hidden': 'true' },
    h(
      '.levels',
      [high, (low + high) / 2, low].map((value) => h('span', format(value))),
    ),
    sparkline(series),
    h(
      '.times',
      ticks.map((text) => h('span', text)),
    ),
  );
}
