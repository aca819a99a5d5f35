// The Data Flow View: a column for each step, and a curve for each way that data passes.
import { href } from './address.js';
import { ask } from './dialog.js';
import { fill, h, svg } from './dom.js';
import { duration, secondsOf } from './format.js';
import { button, scrolling, subscriptionLink } from './widgets.js';

/** @typedef {[x: number, y: number]} Point */

/** @type {Record<string, string>} */
const marks = { completed: '✓', failed: '!', cancelled: '×', skipped: '–' };

/** @type {(label: Child, title: string, sql?: string) => HTMLElement} */
export const queryButton = (label, title, sql) =>
  button(label, () => ask(title, h('pre', { tabindex: 0 }, sql)), 'link');

/** @param {Api['DataflowCard']} card */
function title(card) {
  if (card.subscription) return subscriptionLink(card.subscription);
  if (card.folder) return h('a', { href: href(['files'], { folder: card.folder }) }, card.title);
  return card.sql ? queryButton(card.title, card.title, card.sql) : card.title;
}

/** @param {Api['DataflowCard']} card */
function cardElement(card) {
  if (card.passes) return h('.lane', { title: 'Passes through unchanged' }, h('span', card.title));
  return h(
    '.card',
    h('b', title(card)),
    card.notes?.map((note) => h('small', note)),
    card.figure && h('.figure', { class: card.figure.endsWith('(not saved)') && 'warning' }, card.figure),
  );
}

/** @param {Api['DataflowStep']} step */
function progress(step) {
  const { status } = step;
  const stages = step.stages ?? [];
  const current = stages.find((stage) => stage.started && !stage.ended);
  if (current?.status === 'queued') return 'waiting for the hub';
  if (current) return `${current.name}${current.percent ? ` ${current.percent}%` : '…'}`;
  const took = stages.reduce((sum, stage) => sum + secondsOf(stage), 0);
  if (status === 'completed') return stages.length > 0 && duration(took);
  return status !== 'queued' && status;
}

/**
 * The middle of an element's left or right side.
 * @type {(element: Element, name: 'left' | 'right', origin: DOMRect) => Point}
 */
function side(element, name, origin) {
  const box = element.getBoundingClientRect();
  return [box[name] - origin.left, box.top + box.height / 2 - origin.top];
}

/** @type {(from: Point, to: Point) => string} */
function curve([x1, y1], [x2, y2]) {
  const middle = (x1 + x2) / 2;
  return `M${x1},${y1} C${middle},${y1} ${middle},${y2} ${x2},${y2}`;
}

/**
 * The curves into a step. Where many cards all lead to many, they meet halfway instead of crossing.
 * @param {Api['DataflowCard'][]} cards
 * @param {Map<string, Element>} before
 * @param {Map<string, Element>} own
 * @param {DOMRect} origin
 */
function curvesInto(cards, before, own, origin) {
  const starts = new Map([...before].map(([id, element]) => [id, side(element, 'right', origin)]));
  const ends = [...own.values()].map((element) => side(element, 'left', origin));
  if (starts.size > 1 && ends.length > 1 && cards.every((card) => card.from?.length === starts.size)) {
    const from = [...starts.values()];
    /** @type {Point} */
    const junction = [(from[0][0] + ends[0][0]) / 2, (from[0][1] + from[from.length - 1][1]) / 2];
    return [...from.map((start) => curve(start, junction)), ...ends.map((end) => curve(junction, end))];
  }
  return cards.flatMap((card, i) =>
    [...starts].filter(([id]) => card.from?.includes(id)).map(([, start]) => curve(start, ends[i])),
  );
}

/** @param {Api['DataflowStep'][] | null} given */
export function flowDiagram(given) {
  const steps = given ?? [];
  const elements = steps.map((step) => new Map(step.cards?.map((card) => [card.id, cardElement(card)])));
  const edges = svg('svg', { 'aria-hidden': 'true' });
  const diagram = h(
    '.flow',
    edges,
    steps.map((step, i) =>
      h(
        'section.step',
        { class: step.status ?? 'accent' },
        h(
          'header',
          h('span.mark', { 'aria-hidden': 'true' }, marks[step.status ?? ''] ?? i + 1),
          h('div', h('h3', step.title), h('small', progress(step))),
        ),
        h('.cards', [...elements[i].values()]),
      ),
    ),
  );

  const observer = new ResizeObserver(() => {
    if (!diagram.isConnected) return observer.disconnect();
    const origin = diagram.getBoundingClientRect();
    fill(
      edges,
      steps.map(
        (step, i) =>
          i > 0 &&
          curvesInto(step.cards ?? [], elements[i - 1], elements[i], origin).map((d) =>
            svg('path', { class: step.status ?? 'accent', d }),
          ),
      ),
    );
  });
  observer.observe(diagram);
  return scrolling(diagram);
}
