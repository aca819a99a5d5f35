// Draws a record below the organisations that it belongs to, and above those that belong to it.
import { href } from './address.js';
import { fill, h, svg } from './dom.js';
import { count, plural } from './format.js';
import { isInUse, nameOf, noun } from './records.js';

/** @typedef {Api['StewardNode']} Node */

/**
 * Puts the record and those above it in rows, from the top. Each is above all that lead to it, unless they form a ring.
 * @type {(vid: string, links: Api['StewardLink'][]) => string[][]}
 */
function rowsAbove(vid, links) {
  /** Each record comes after all that are above it. @type {string[]} */
  const ordered = [];
  const seen = new Set();
  const parentsOf = (/** @type {string} */ of) => links.filter(({ child }) => child === of).map(({ parent }) => parent);
  /** @param {string} child */
  function visit(child) {
    if (seen.has(child)) return;
    seen.add(child);
    parentsOf(child).forEach(visit);
    ordered.push(child);
  }
  visit(vid);
  const heights = new Map([[vid, 0]]);
  /** @type {string[][]} */
  const rows = [];
  for (const child of ordered.reverse()) {
    const height = heights.get(child) ?? 0;
    (rows[height] ??= []).push(child);
    for (const parent of parentsOf(child)) heights.set(parent, Math.max(heights.get(parent) ?? 0, height + 1));
  }
  return rows.reverse();
}

/** @type {Record<string, string>} */
const nouns = { hcp: 'doctor', hco: 'organisation' };

/** @type {(node: Node, isOpen: boolean) => HTMLElement} */
function box(node, isOpen) {
  const members = Object.entries(node.members).filter(([, n]) => n > 0);
  const sizes = members.map(([object, n]) => plural(n, nouns[object] ?? noun(object)));
  return h(
    isOpen ? '.node' : 'a.node',
    { href: !isOpen && href(['records', node.vid]), 'aria-current': isOpen && 'true' },
    h('b', nameOf(node)),
    h('small', [node.place, !isInUse(node) && 'not in use'].filter(Boolean).join(' · ')),
    h('small', sizes.join(' · ')),
  );
}

/** A curve from the foot of one element to the head of another, within a frame. */
function edge(/** @type {DOMRect} */ frame, /** @type {Element} */ upper, /** @type {Element} */ lower) {
  const from = upper.getBoundingClientRect();
  const to = lower.getBoundingClientRect();
  const [x1, y1] = [from.left + from.width / 2 - frame.left, from.bottom - frame.top];
  const [x2, y2] = [to.left + to.width / 2 - frame.left, to.top - frame.top];
  const middle = (y1 + y2) / 2;
  return svg('path', { d: `M${x1} ${y1} C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}` });
}

/** @param {Api['StewardHierarchy']} hierarchy */
export function hierarchyDrawing(hierarchy) {
  const nodes = hierarchy.nodes ?? [];
  const links = hierarchy.links ?? [];
  const [open] = nodes;
  const boxes = new Map(nodes.map((node) => [node.vid, box(node, node === open)]));
  const rows = rowsAbove(open.vid, links);
  const above = new Set(rows.flat());
  const below = nodes.filter(({ vid }) => !above.has(vid));
  const unseenBelow = (open.members.hco ?? 0) - links.filter(({ parent }) => parent === open.vid).length;
  // The organisations below share one line to their group, so that they can wrap.
  const group = h(
    '.level.below',
    { role: 'group', 'aria-label': 'Organisations directly below' },
    below.map(({ vid }) => boxes.get(vid)),
    unseenBelow > 0 && h('span.muted', `and ${count(unseenBelow)} more, listed below`),
  );
  const joined = links.filter(({ child }) => above.has(child)).map((l) => [boxes.get(l.parent), boxes.get(l.child)]);
  if (below.length) joined.push([boxes.get(open.vid), group]);

  const lines = svg('svg', { 'aria-hidden': 'true' });
  const levels = rows.map((row) =>
    h(
      '.level',
      row.map((vid) => boxes.get(vid)),
    ),
  );
  const drawing = h('.hierarchy', lines, levels, below.length > 0 && group);
  new ResizeObserver(() => {
    const frame = drawing.getBoundingClientRect();
    fill(
      lines,
      joined.map(([upper, lower]) => upper && lower && edge(frame, upper, lower)),
    );
  }).observe(drawing);
  return drawing;
}
