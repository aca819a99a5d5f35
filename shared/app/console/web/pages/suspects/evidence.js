// The matcher's view of a pair.
import { signedBars } from '../../charts.js';
import { h } from '../../dom.js';
import { label } from '../../records.js';
import { badge, muted, notice, panel } from '../../widgets.js';

/** A score in bits. @param {number} score */
export const bits = (score) => `${score > 0 ? '+' : ''}${score.toFixed(1)}`;

/** The parts of a score come in tenths of a bit. */
const tenths = 10;

/** @type {Record<string, string>} */
const outcomeTones = { supports: 'ok', refutes: 'failed', abstains: 'plain' };

/** @param {Api['MatchRuleOutcome']} rule */
const ruleRow = ({ name, advice, matched, features }) =>
  h(
    '.rule',
    h('header', h('span', h('b', name), muted(` ${advice}`)), matched ? h('b', 'Matched') : muted('Not matched')),
    h(
      '.actions',
      features?.map((feature) => badge(outcomeTones[feature.outcome], `${feature.name} ${feature.outcome}`)),
    ),
  );

/** @param {Api['StewardVerdict']} verdict */
export function evidence({ scored, score, shares, rules, vetoes, reason }) {
  const parts = (shares ?? [])
    .filter((share) => share.score)
    .map((share) => ({
      label: [label(share.field.replace(/^\((.*)\)$/, '$1')), share.level && muted(` ${share.level}`)],
      value: share.score,
      figure: bits(share.score / tenths),
    }));
  const total = badge(score > 0 ? 'ok' : 'failed', `score ${bits(score / tenths)}`);
  const reasons = [...(vetoes ?? []), reason].filter(Boolean);
  return [
    reasons.map((text) => notice('plain', `Not merged automatically: ${text}.`)),
    scored &&
      panel(
        'Evidence, in bits',
        [signedBars(parts), h('small.footnote', '0 is even odds, and each bit doubles them.')],
        total,
      ),
    !!rules?.length && panel('Rules', rules.map(ruleRow)),
  ];
}
