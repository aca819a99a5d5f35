// Two records side by side, and the matcher's view of them.
import { signedBars } from './charts.js';
import { h } from './dom.js';
import { alike, label, nameOf } from './records.js';
import { badge, muted, notice, panel, recordLink, table } from './widgets.js';

/**
 * Marks what lies between the start and the end that text shares with other.
 * @param {string} [text]
 * @param {string} [other]
 */
function marked(text, other) {
  if (!text) return muted('–');
  if (!other || alike(text, other)) return text;
  const [a, b] = [[...text], [...other]];
  let [start, end] = [0, 0];
  while (start < Math.min(a.length, b.length) && alike(a[start], b[start])) start++;
  while (end < Math.min(a.length, b.length) - start && alike(a[a.length - 1 - end], b[b.length - 1 - end])) end++;
  const middle = a.slice(start, a.length - end).join('');
  return [a.slice(0, start).join(''), middle && h('mark', middle), a.slice(a.length - end).join('')];
}

/** @param {{a?: string, b?: string}} row */
function verdict({ a, b }) {
  if (!a || !b) return null;
  return alike(a, b) ? badge('ok', 'same') : badge('warning', 'differs');
}

/**
 * A task's record beside the match at a position.
 * @param {Api['StewardComparison']} task
 * @param {number} at
 */
export function sideBySide({ record, matches, fields }, at) {
  const match = (matches ?? [])[at];
  const rows = (fields ?? [])
    .map(({ name, values }) => ({ name, a: values?.[0], b: values?.[at + 1] }))
    .filter((row) => row.a || row.b);
  /** @type {(r: Api['StewardSummary'], role: string) => Child} */
  const title = (r, role) => [h('b', recordLink(r.vid, nameOf(r))), h('small', `${role} · ${r.keys?.join(', ')}`)];
  return h(
    '.comparison',
    table(
      [
        ['Field', (row) => h('span.muted', { title: row.name }, label(row.name))],
        [title(record, 'Suspect'), (row) => marked(row.a, row.b)],
        [title(match, 'Keeps its VID'), (row) => marked(row.b, row.a)],
        ['', verdict, 'number'],
      ],
      rows,
      'Neither record has any value.',
    ),
  );
}

/** Scores come in tenths of a bit. @param {number} score */
const bits = (score) => `${score > 0 ? '+' : ''}${(score / 10).toFixed(1)}`;

/** @type {Record<string, string>} */
const outcomeTones = { supports: 'ok', refutes: 'failed', abstains: 'plain' };

/** @param {Api['StewardVerdict']} verdict */
export function evidence({ scored, score, shares, rules, vetoes }) {
  const parts = (shares ?? [])
    .filter((share) => share.score)
    .map((share) => ({
      label: [label(share.field.replace(/^\((.*)\)$/, '$1')), share.level && muted(` ${share.level}`)],
      value: share.score,
      figure: bits(share.score),
    }));
  return [
    vetoes?.map((veto) => notice('warning', `Not merged automatically: ${veto}.`)),
    scored &&
      panel(
        'Evidence, in bits',
        signedBars(parts),
        h(
          'span',
          { title: 'Each bit doubles the odds of a match' },
          badge(score > 0 ? 'ok' : 'failed', `total ${bits(score)}`),
        ),
      ),
    !!rules?.length &&
      panel(
        'Rules',
        table(
          [
            ['Rule', (rule) => [rule.name, muted(` ${rule.advice}`)]],
            [
              'Features',
              (rule) =>
                h(
                  '.actions',
                  rule.features?.map((feature) =>
                    badge(outcomeTones[feature.outcome], `${feature.name} ${feature.outcome}`),
                  ),
                ),
            ],
            ['', (rule) => (rule.matched ? h('b', 'Matched') : muted('Not matched')), 'number'],
          ],
          rules,
        ),
      ),
  ];
}
