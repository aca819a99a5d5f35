import { get, post } from '../api.js';
import { evidence, sideBySide } from '../comparison.js';
import { onShortcut } from '../dialog.js';
import { fill, h } from '../dom.js';
import { count } from '../format.js';
import { nameOf } from '../records.js';
import { button, empty, failure, heading, jobLink, muted, notice, panel, recordLink, toast } from '../widgets.js';

const size = 12;
const wording = {
  match: {
    question: 'Are these the same?',
    same: 'Same: merge',
    different: 'Different',
    accept: 'Merged into ',
    reject: 'Kept apart from ',
  },
  split: {
    question: 'Is this one record one person?',
    same: 'Same: keep',
    different: 'Different: split',
    accept: 'Kept whole: ',
    reject: 'Split ',
  },
};
/** @type {(text: string, key: string) => Child} */
const withKey = (text, key) => [text, h('kbd', key)];

class Review {
  element = h('.stack');
  /** The task's place in the whole queue, and which of its matches is shown. */
  position = 0;
  choice = 0;
  /**
   * The buttons that keys press. There are none while the page is changing, so a key never decides an unseen pair.
   * @type {Record<string, HTMLElement | false>}
   */
  keys = {};

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
    onShortcut(signal, (key) => {
      const target = this.keys[key];
      if (target) target.click();
      return Boolean(target);
    });
  }

  /** @param {() => unknown} [action] */
  async change(action) {
    if (this.element.inert) return;
    [this.keys, this.element.inert] = [{}, true];
    try {
      await action?.();
    } finally {
      await this.load().catch((error) =>
        fill(
          this.element,
          failure(error, () => this.change()),
        ),
      );
      this.element.inert = false;
    }
  }

  /** @param {number} position */
  go(position, choice = 0) {
    return this.change(() => Object.assign(this, { position, choice }));
  }

  /**
   * @param {'accept' | 'reject'} verb
   * @param {Api['StewardComparison']} task
   * @param {Api['StewardMatch']} match
   */
  decide(verb, task, match) {
    return this.change(async () => {
      await post(`/suspects/{id}/${verb}`, { id: task.id, match: match.vid });
      this.choice = 0;
      toast('completed', wording[task.kind][verb], recordLink(match.vid, nameOf(match)));
    });
  }

  /** @returns {Promise<unknown>} */
  async load() {
    const offset = this.position - (this.position % size);
    const page = await get('/suspects', { offset, limit: size }, this.signal);
    const { total } = page;
    const suspects = page.suspects ?? [];
    if (!total) return fill(this.element, heading('Suspects'), panel(null, empty('No match is waiting for review.')));
    if (this.position >= total) {
      this.position = total - 1;
      return this.load();
    }
    const { id, matches } = suspects[this.position - offset];
    const { vid } = matches?.[this.choice] ?? (matches ?? [])[0];
    const [task, reasons] = await Promise.all([
      get('/suspects/{id}', { id }, this.signal),
      get('/suspects/{id}/evidence', { id, match: vid }, this.signal).then(evidence, (error) =>
        notice('warning', error.message),
      ),
    ]);
    const candidates = task.matches ?? [];
    const at = candidates.findIndex((candidate) => candidate.vid === vid);
    const match = candidates[at];
    this.keys = this.buttons(task, match, total);
    const { a, r, j, k, m } = this.keys;
    return fill(
      this.element,
      heading('Suspects', { below: `${count(this.position + 1)} of ${count(total)} to review`, actions: [k, j, r, a] }),
      h(
        '.review',
        panel(
          'Queue',
          h(
            '.queue',
            suspects.map((s, i) => this.queueItem(s, offset + i)),
          ),
        ),
        panel(wording[task.kind].question, sideBySide(task, at), [
          muted(`${match.rule}, `, jobLink(match.job, `job ${match.job}`)),
          m,
        ]),
        h('.stack', reasons),
      ),
    );
  }

  /**
   * @param {Api['StewardComparison']} task
   * @param {Api['StewardMatch']} match
   * @param {number} total
   */
  buttons(task, match, total) {
    const at = task.matches?.indexOf(match) ?? 0;
    const matches = task.matches?.length ?? 0;
    return {
      a: button(withKey(wording[task.kind].same, 'A'), () => this.decide('accept', task, match), 'primary'),
      r: button(withKey(wording[task.kind].different, 'R'), () => this.decide('reject', task, match), 'danger'),
      j: button(withKey('Next', 'J'), () => this.go((this.position + 1) % total)),
      k: button(withKey('Previous', 'K'), () => this.go((this.position + total - 1) % total)),
      m:
        matches > 1 &&
        button(withKey(`Match ${at + 1} of ${matches}`, 'M'), () => this.go(this.position, (at + 1) % matches)),
    };
  }

  /**
   * @param {Api['StewardSuspect']} task
   * @param {number} position
   */
  queueItem({ record, matches }, position) {
    const [best] = matches ?? [];
    const onclick = () => this.go(position);
    return h(
      'button',
      { type: 'button', 'aria-current': position === this.position && 'true', onclick },
      h('span', h('b', nameOf(record)), h('small', `or ${nameOf(best)}`)),
      best.score !== null && muted(best.score.toFixed(1)),
    );
  }
}

/** @param {Visit} visit */
export async function suspectsPage({ signal }) {
  const review = new Review(signal);
  await review.load();
  return review.element;
}
