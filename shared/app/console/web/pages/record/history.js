// A record's revisions and the decisions about it, newest first.
import { here } from '../../address.js';
import { get, post } from '../../api.js';
import { isAtLeast } from '../../caller.js';
import { askChange } from '../../changes.js';
import { h } from '../../dom.js';
import { capital } from '../../format.js';
import { label, nameLink, nameOf, statusWords } from '../../records.js';
import { badge, button, jobLink, muted, panel, unseen, when } from '../../widgets.js';

const size = 10;
const changesShown = 5;

/**
 * What each action is called, and the word that leads to the other records in it.
 * @type {Record<string, [string, string?]>}
 */
const actions = {
  load: ['Loaded', 'Merged with'],
  set: ['Corrected'],
  withdraw: ['Correction withdrawn'],
  activate: ['Key activated'],
  deactivate: ['Key deactivated'],
  add: ['Added'],
  move: ['Affiliation moved'],
  end: ['Affiliation ended'],
  merge: ['Merged', 'With'],
  unmerge: ['Unmerged', 'From'],
  accept: ['Called the same', 'As'],
  reject: ['Called different', 'From'],
  undo: ['Undone', 'With'],
};

/** Every new record is valid. @param {Api['RecordDifference']} change */
const isWorthSaying = ({ change, field, old, new: now }) =>
  change === 'updated' || field !== 'record_state__v' || old + now !== 'VALID';

/** @type {Record<string, string>} */
const flagWords = { Y: 'yes', N: 'no' };

/** The words for a change's values. One letter that is struck through cannot be read. */
function wordsFor(/** @type {Api['RecordDifference']} */ { object, field }) {
  if (object === 'customkey' || field.endsWith('status__v')) return statusWords;
  return /^is_|opt_out/.test(field) ? flagWords : {};
}

/** What a change is to. An affiliation is named for its parent, since one step may change several. */
function subjectOf(/** @type {Api['StewardProfile']} */ record, /** @type {Api['RecordDifference']} */ change) {
  const field = change.object === 'customkey' ? change.field : label(change.field);
  if (change.object === record.object) return field;
  const parent = record.children?.find(({ vid }) => vid === change.vid)?.parent;
  const isNamed = parent && change.change === 'updated';
  return `${isNamed ? nameOf(parent) : label(change.object)} · ${field}`;
}

/** @type {(record: Api['StewardProfile'], r: Api['StewardRevision'], change: Api['RecordDifference']) => Child} */
function changeLine(record, { names }, change) {
  const what = muted(subjectOf(record, change));
  if (change.object === 'customkey' && change.change !== 'updated') return h('div', what, ` ${change.change}`);
  /** @type {Record<string, string>} */
  const words = { ...names, ...wordsFor(change) };
  const [old, now] = [change.old, change.new].map((value) => (Object.hasOwn(words, value) ? words[value] : value));
  return h('div', what, ' ', old && h('del', old), old && ' ', now && h('ins', now));
}

/** @param {Api['StewardRevision']} revision */
function undoButton({ revision, actor, task }) {
  const effect = task
    ? `All that ${actor} decided in this step is taken back, and its tasks open again.`
    : `All that ${actor} changed in this step is taken back.`;
  const ask = () =>
    askChange(`Undo revision ${revision}?`, h('p', effect), {
      verb: 'Undo',
      kind: 'danger',
      send: (_, reason) => post('/revisions/{revision}/undo', { revision }, reason),
      said: () => 'Undone.',
      final: true,
    });
  return button(['Undo', unseen(` revision ${revision}`)], ask, 'link');
}

/** @type {(record: Api['StewardProfile'], r: Api['StewardRevision']) => Child} */
function entry(record, r) {
  const [title, leadIn = 'With'] = actions[r.action] ?? [capital(r.action)];
  const changes = (r.changes ?? []).filter(isWorthSaying).map((change) => changeLine(record, r, change));
  const more = changes.splice(changesShown);
  const isBare = !changes.length && !r.others && !r.undoes;
  return h(
    'li',
    { class: r.undone_in ? 'undone' : '' },
    h(
      'header',
      h('span', h('b', title), ' by ', r.job ? [jobLink(r.job), ` of ${r.actor}`] : r.actor),
      r.undone_in ? badge('plain', 'undone') : r.undoable && isAtLeast('steward') && undoButton(r),
    ),
    h(
      'small',
      when(r.time),
      ` · revision ${r.revision}`,
      r.task && ` · task ${r.task}`,
      r.undoes && ` · undid ${r.undoes}`,
    ),
    r.others?.map((other) => h('div', muted(leadIn), ' ', nameLink(other), ' ', h('span.mono.muted', other.keys?.[0]))),
    r.note && h('blockquote', r.note),
    changes,
    more.length > 0 &&
      h('details', { 'data-key': `revision ${r.revision}` }, h('summary', `${more.length} more`), more),
    r.expired && muted('Its changes, and earlier revisions, are past retention.'),
    isBare && !r.expired && muted('No master value changed.'),
  );
}

/** @type {(record: Api['StewardProfile'], visit: Visit) => Promise<Child>} */
export async function historyPanel(record, { parameters, signal }) {
  const offset = Number(parameters.history ?? 0);
  const revisions = (await get('/records/{ref}/history', { ref: record.vid, offset, limit: size + 1 }, signal)) ?? [];
  /** @type {(text: string, to: number) => Child} */
  const link = (text, to) => h('a.button', { href: here({ history: to }), 'data-key': text }, text);
  const hasOlder = revisions.length > size;
  return panel('History', [
    h(
      'ol.timeline',
      revisions.slice(0, size).map((revision) => entry(record, revision)),
    ),
    (offset > 0 || hasOlder) &&
      h(
        'footer.pager',
        offset > 0 && link('Newer', Math.max(0, offset - size)),
        hasOlder && link('Older', offset + size),
      ),
  ]);
}
