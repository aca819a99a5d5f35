import { get, post } from '../api.js';
import { isAtLeast } from '../caller.js';
import { ask } from '../dialog.js';
import { fill, h, textOf } from '../dom.js';
import { capital, dateTime } from '../format.js';
import { redraw } from '../place.js';
import { alike, label, nameOf, objectLabel, stateBadge } from '../records.js';
import { badge, button, heading, jobLink, muted, notice, panel, recordLink, table, toast, when } from '../widgets.js';

/** @typedef {() => Promise<void>} Refresh */

const historySize = 10;
const changesShown = 8;
/** @type {Record<string, [string, string]>} */
const keyStatuses = { A: ['ok', 'active'], I: ['plain', 'inactive'], SD: ['warning', 'no longer sent'] };

/** @param {Api['StewardOrigin']} origin */
const origin = ({ job, actor }) => (job ? [jobLink(job), ` of ${actor}`] : actor);

/** @param {Api['StewardField']} field */
function value({ name, value: text }) {
  if (!text || !name.endsWith('_vid__v')) return text || muted('blank');
  const link = recordLink(text);
  // The VID stays if its record has no name to show.
  get('/records/{ref}', { ref: text }).then(
    (other) => fill(link, other.name || text),
    () => {},
  );
  return link;
}

/**
 * @param {Api['StewardRecord']} record
 * @param {Api['StewardField']} field
 * @param {Refresh} refresh
 */
function correct(record, field, refresh) {
  /** @param {FormData} form */
  async function submit(form) {
    const value = textOf(form, 'value');
    // Saving the same value would pin it against later loads.
    if (value === field.value) return;
    await post('/records/{ref}/corrections', { ref: record.vid }, { corrections: [{ field: field.name, value }] });
    await refresh();
  }
  return ask(
    `Correct ${label(field.name)}`,
    [
      h('input', { name: 'value', value: field.value, autofocus: true, 'aria-label': 'Value' }),
      muted('A correction outranks every source, now and in later loads.'),
    ],
    { verb: 'Save', submit },
  );
}

/** @param {Api['StewardField']} field */
function winner({ sources }) {
  const won = sources?.find((source) => source.won);
  return (
    won &&
    h(
      'span',
      { title: `${won.key ?? won.system}, changed ${dateTime(won.changed.time)}` },
      badge('accent', won.system),
      ' ',
      h('small.inline', won.why),
    )
  );
}

/** @param {Api['StewardField']} field */
const others = (field) =>
  field.sources
    ?.filter((s) => !s.won)
    .map((source) =>
      h(
        'div',
        { title: source.why },
        badge('plain', source.system),
        ' ',
        alike(source.value, field.value) ? muted('agrees') : h('mark', source.value || 'blank'),
      ),
    );

/**
 * @param {Api['StewardRecord']} record
 * @param {Refresh} refresh
 */
const lineage = (record, refresh) =>
  table(
    [
      ['Field', (field) => h('span.muted', { title: field.name }, label(field.name))],
      [
        'Master value',
        (field) => [
          isAtLeast('steward') &&
            h(
              'span.edit',
              button('Correct', () => correct(record, field, refresh), 'link'),
            ),
          h('b', value(field)),
        ],
      ],
      ['From', winner],
      ['Other sources', others],
    ],
    record.fields,
    'It has no values.',
  );

/**
 * @param {Api['StewardProfile']} record
 * @param {Refresh} refresh
 */
function keysPanel(record, refresh) {
  const own = isAtLeast('steward') ? (record.keys?.filter((key) => key.vid === record.vid) ?? []) : [];
  const form = h(
    'form',
    table(
      [
        [
          'Key',
          (key) =>
            h(
              'label.check',
              own.length > 1 && own.includes(key) && h('input', { type: 'checkbox', name: 'key', value: key.key }),
              h('span.mono', key.key),
            ),
        ],
        ['Status', (key) => badge(...keyStatuses[key.status])],
      ],
      record.keys,
      'It has no keys.',
    ),
  );
  async function unmerge() {
    const keys = new FormData(form).getAll('key').map(String);
    if (!keys.length) throw new Error('First tick the keys that do not belong to this record.');
    const warning = h(
      'p',
      `${keys.join(', ')} will leave this record, with their values, children and affiliations, `,
      'and will never merge back automatically.',
    );
    if (!(await ask('Unmerge?', warning, { verb: 'Unmerge', kind: 'danger' }))) return;
    const { records } = await post('/records/{ref}/unmerge', { ref: record.vid }, { keys });
    const homes = records?.slice(1) ?? [];
    toast(
      'completed',
      homes.map((home) => h('div', 'Unmerged into ', recordLink(home.vid, nameOf(home)))),
    );
    await refresh();
  }
  return panel('Keys', form, own.length > 1 && button('Unmerge', unmerge));
}

/**
 * @param {Api['StewardProfile']} record
 * @param {Api['RecordDifference']} c
 */
function change(record, c) {
  // A key's change has the key in place of a field.
  const field = /^\w+__[vc]$/.test(c.field) ? label(c.field) : c.field || c.change;
  const what = c.object === record.object ? field : `${objectLabel(c.object)} · ${field}`;
  return h('div', muted(what), ' ', c.old && h('del', c.old), c.old && ' ', c.new && h('ins', c.new));
}

/**
 * @param {Api['StewardProfile']} record
 * @param {Api['StewardRevision']} r
 */
function revision(record, r) {
  const changes = (r.changes ?? []).map((c) => change(record, c));
  const more = changes.splice(changesShown);
  return h(
    'li',
    h('div', h('b', capital(r.action)), ' by ', origin(r), ' · ', muted(when(r.time))),
    changes,
    more.length > 0 && h('details', h('summary', `${more.length} more`), more),
    !changes.length &&
      muted(r.expired ? 'Its changes, and earlier revisions, are past retention.' : 'No master value changed.'),
  );
}

/**
 * @param {Api['StewardProfile']} record
 * @param {AbortSignal} signal
 */
async function historyPanel(record, signal) {
  const list = h('ol.timeline');
  const older = h('footer.pager', button('Older', load));
  async function load() {
    const page = { offset: list.children.length, limit: historySize + 1 };
    const revisions = (await get('/records/{ref}/history', { ref: record.vid, ...page }, signal)) ?? [];
    older.hidden = revisions.length <= historySize;
    list.append(...revisions.slice(0, historySize).map((r) => revision(record, r)));
  }
  await load();
  return panel('History', [list, older]);
}

/** @param {Visit} visit */
export async function recordPage({ id, signal }) {
  const page = h('.stack');
  async function refresh() {
    const record = await get('/records/{ref}', { ref: id }, signal);
    const byObject = Map.groupBy(record.children ?? [], (child) => child.object);
    const children = [...byObject].flatMap(([object, all]) =>
      all.map((child, i) =>
        panel(
          `${objectLabel(object)}${all.length > 1 ? ` ${i + 1}` : ''}`,
          lineage(child, refresh),
          child.state !== 'VALID' && stateBadge(child),
        ),
      ),
    );
    redraw(
      page,
      heading(nameOf(record), {
        beside: [badge('accent', objectLabel(record.object)), stateBadge(record)],
        below: [h('span.mono', record.vid), ' · modified ', when(record.modified)],
      }),
      record.merged_from && notice('accent', `Record ${record.merged_from} was merged into this one.`),
      record.awaiting_parents &&
        notice('warning', `These parents have not been loaded yet: ${record.awaiting_parents.join(', ')}`),
      h(
        '.with-aside',
        h('.stack.lineage', panel('Values and their sources', lineage(record, refresh)), children),
        h('.stack', keysPanel(record, refresh), await historyPanel(record, signal)),
      ),
    );
  }
  await refresh();
  return page;
}
