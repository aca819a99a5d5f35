// The matcher's view of a pair.
import { h } from '../../dom.js';
import { signed } from '../../format.js';
import { reasonInWords, scoreBars } from '../../scores.js';
import { badge, muted, notice, panel } from '../../widgets.js';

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
  const parts = (shares ?? []).map((share) => ({ ...share, score: share.score / tenths }));
  const total = badge(score > 0 ? 'ok' : 'failed', `score ${signed(score / tenths)}`);
  const reasons = [...(vetoes ?? []), reason].filter(Boolean);
  return [
    reasons.map((text) => notice('plain', `Not merged automatically: ${reasonInWords(text ?? '')}.`)),
    scored &&
      panel(
        'Evidence, in bits',
        [scoreBars(parts), h('small.footnote', '0 is even odds, and each bit doubles them.')],
        total,
      ),
    !!rules?.length && panel('Rules', rules.map(ruleRow)),
  ];
}
