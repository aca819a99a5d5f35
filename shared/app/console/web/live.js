// Parts of a page that load their own data.
import { hasStatus, isAborted } from './api.js';
import { fill, h } from './dom.js';
import { redraw } from './place.js';
import { failure } from './widgets.js';

const minute = 60_000;
/** How long to wait after a failure before trying again unasked, in milliseconds. */
const pauseAfterFailure = 5000;
const pauseWhileHeld = 1000;

/**
 * A part that shows what load returns, or else its failure with a retry. The rest of the page need not wait for it.
 * @param {() => Promise<Child>} load
 */
export function later(load) {
  const element = h('.stack', h('p.empty', 'Loading…'));
  async function show() {
    element.ariaBusy = 'true';
    const content = await load().catch((error) => !isAborted(error) && failure(error, show));
    redraw(element, content);
    element.ariaBusy = null;
  }
  show();
  return element;
}

/** Replacing content would lose a click that has begun on it, close its open list, or drop a selection. */
function isHeld(/** @type {Element} */ content) {
  const selection = getSelection();
  const selected = selection?.type === 'Range' && content.contains(selection.anchorNode);
  return selected || content.matches(':active') || content.querySelector('select:focus') !== null;
}

/**
 * An element that shows render(await load()), and again whenever that changes, until the page is left.
 * @template Data
 * @param {AbortSignal} signal
 * @param {() => Promise<Data>} load
 * @param {(data: Data) => Child} render
 * @param {(data: Data) => number} pause The milliseconds to wait before looking again, or Infinity.
 */
export async function live(signal, load, render, pause) {
  const trouble = h('div');
  const content = h('.stack');
  let data = await load();
  let drawn = '';
  let timer = 0;
  /** Draws what has changed, and returns how long to wait. */
  function draw() {
    // The minute is included, so that relative times stay true.
    const state = JSON.stringify([data, Math.floor(Date.now() / minute)]);
    if (state === drawn) return pause(data);
    if (isHeld(content)) return pauseWhileHeld;
    redraw(content, render(data));
    drawn = state;
    return pause(data);
  }
  /** @param {number} milliseconds */
  function refreshIn(milliseconds) {
    clearTimeout(timer);
    if (milliseconds < Infinity) timer = setTimeout(refresh, milliseconds);
  }
  async function refresh() {
    try {
      if (signal.aborted) return;
      if (!document.hidden) data = await load();
      signal.throwIfAborted();
      fill(trouble);
      refreshIn(draw());
    } catch (error) {
      if (signal.aborted) return;
      redraw(trouble, failure(error, refresh));
      // Someone who has declined to sign in again is not asked over and over.
      if (!hasStatus(error, 401)) refreshIn(pauseAfterFailure);
    }
  }
  refreshIn(draw());
  return h('.stack', trouble, content);
}
