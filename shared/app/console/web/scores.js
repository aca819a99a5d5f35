// How the pages put the matcher's scores and reasons.
import { signedBars } from './charts.js';
import { signed } from './format.js';
import { label, noun } from './records.js';
import { muted } from './widgets.js';

/** What each field adds to a score, in bits. @param {{field: string, level?: string, score: number}[]} parts */
export function scoreBars(parts) {
  const bars = parts
    .filter(({ score }) => score)
    .map(({ field, level, score }) => ({
      label: [label(field.replace(/^\((.*)\)$/, '$1')), level && muted(` ${level}`)],
      value: score,
      figure: signed(score),
    }));
  return bars.length > 0 && signedBars(bars);
}

/** The matcher names fields as files do. @param {string} reason */
export const reasonInWords = (reason) => reason.replace(/\b(\w+__[vc]\.)?\w+__[vc]\b/g, (path) => noun(path));
