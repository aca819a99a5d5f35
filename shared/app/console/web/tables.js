// The SQL editor's tree of tables.
import { current, remember } from './address.js';
import { fill, h } from './dom.js';
import { plural } from './format.js';
import { queryButton } from './flow.js';
import { button, empty, jobLink, muted, when } from './widgets.js';

/**
 * @typedef {Api['BuiltInTable'] & Partial<Api['TableSummary']> | Api['TableSummary']} Table
 * @typedef {object} Actions
 * @property {(text: string) => void} insert Types into the editor.
 * @property {(table: string) => void} browse Shows a table's rows.
 */

/** A plain word may be a keyword, so only names with an underscore go unquoted. @param {string} name */
const quoted = (name) => (/^[a-z][a-z0-9]*_[a-z0-9_]+$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

/** @param {Table} table */
function metadata(table) {
  return h(
    'small',
    table.description && h('div', table.description),
    h('div', plural(table.rows ?? 0, 'row'), ', updated ', when(table.updated)),
    table.job && table.query
      ? h(
          'div',
          'by ',
          queryButton(table.query, table.query, table.sql),
          ' in ',
          jobLink(table.job, `job ${table.job}`),
        )
      : h('div', `loaded by ${table.actor}`),
  );
}

/**
 * @param {Table} table
 * @param {Actions} actions
 * @param {boolean} open
 */
function tableNode(table, { insert, browse }, open) {
  return h(
    'details.table',
    { open },
    h('summary.mono', table.name),
    h(
      'div',
      table.updated && metadata(table),
      button('Show rows', () => browse(table.name), 'link'),
      table.columns?.map((column) =>
        h(
          '.column',
          button(column.name, () => insert(quoted(column.name)), 'link'),
          muted(column.type),
        ),
      ),
    ),
  );
}

/**
 * Nests stored tables by the parts of their folder, from the given depth.
 * @param {Table[]} tables
 * @param {(table: Table) => Child} node
 * @returns {Child}
 */
function folderNodes(tables, node, depth = 0) {
  const groups = Map.groupBy(tables, (table) => table.folder?.split('/')[depth] ?? '');
  return [...groups]
    .sort(([a], [b]) => Number(!a) - Number(!b) || a.localeCompare(b))
    .map(([folder, inside]) =>
      folder
        ? h('details', { open: true }, h('summary', `${folder}/`), h('div', folderNodes(inside, node, depth + 1)))
        : inside.map(node),
    );
}

/**
 * @param {Api['TableList']} list
 * @param {Actions} actions
 */
export function tableTree(list, actions) {
  const builtIn = list.built_in ?? [];
  const stored = list.stored ?? [];
  /** @type {[string, Table[]][]} */
  const sections = [
    ['Objects', builtIn.filter((table) => table.object)],
    ['Reporting', builtIn.filter((table) => !table.object)],
    ['Custom tables', stored.filter((table) => table.name.endsWith('__ct'))],
    ['Lookup tables', stored.filter((table) => !table.name.endsWith('__ct'))],
  ];
  const tree = h('div');
  function draw() {
    const text = input.value.trim().toLowerCase();
    const fits = (/** @type {{name: string}} */ { name }) => name.includes(text);
    /** @param {Table} table */
    const node = (table) =>
      fits(table)
        ? tableNode(table, actions, false)
        : tableNode({ ...table, columns: table.columns?.filter(fits) ?? [] }, actions, true);
    const found = sections.flatMap(([title, all]) => {
      const tables = all.filter((table) => fits(table) || table.columns?.some(fits));
      return tables.length ? [h('h2', title), folderNodes(tables, node)] : [];
    });
    fill(tree, found, !found.length && empty('Nothing fits.'));
  }
  const hint = 'Find a table or column';
  const input = h('input', { type: 'search', placeholder: hint, 'aria-label': hint, value: current().parameters.find });
  input.addEventListener('input', () => {
    remember({ find: input.value });
    draw();
  });
  draw();
  return h('.tree', { 'data-key': 'tables' }, input, tree);
}
