// The SQL page. The draft is kept in the browser for every tab, and the address names the run whose result is shown.
import { remember } from '../address.js';
import { download, get, hasStatus, isPassing, post, remove } from '../api.js';
import { caller } from '../caller.js';
import { h } from '../dom.js';
import { count, duration, messageOf, plural } from '../format.js';
import { redraw } from '../place.js';
import { tableTree } from '../tables.js';
import { attempt, button, empty, failure, heading, muted, notice, panel, table, working } from '../widgets.js';

const pageSize = 100;
/** How many seconds the hub may hold a request while the query runs. */
const wait = 10;
const example = `SELECT specialty_1__v AS specialty, count(*) AS doctors
FROM hcp
WHERE record_state__v = 'VALID'
GROUP BY 1
ORDER BY 2 DESC`;

/** @param {string} type */
const isNumeric = (type) => /^(\w*int|integer|double|real|decimal)/.test(type);

/** @param {Api['Preview']} result */
function rowsTable({ columns, rows }) {
  /** @type {Column<string[] | null>[]} */
  const headings = (columns ?? []).map(({ name, type }, i) => [
    [name, h('small', type)],
    (row) => row?.[i],
    isNumeric(type) ? 'number' : '',
  ]);
  return table(headings, rows, 'The query found no rows.');
}

/** Shows one run at a time: its progress, and then its rows under its own text. */
class Output {
  element = h('div', empty("The dialect is Athena's. If text is selected, only that runs."));
  /** The run that has not ended yet, if there is one. */
  running = '';
  showing = new AbortController();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.signal = signal;
  }

  /** Drops what is being shown, and returns the signal for what comes next. */
  next() {
    this.showing.abort();
    this.showing = new AbortController();
    return AbortSignal.any([this.signal, this.showing.signal]);
  }

  async stop() {
    const id = this.running;
    if (id) await remove('/sql/runs/{id}', { id });
    this.next();
    this.running = '';
    remember({ run: '', offset: 0 });
    redraw(this.element, empty('Stopped.'));
  }

  /**
   * @param {string} sql
   * @param {(message: string) => void} [onMistake]
   */
  async start(sql, onMistake) {
    const signal = this.next();
    const former = this.running;
    this.running = '';
    if (former) attempt(() => remove('/sql/runs/{id}', { id: former }));
    redraw(this.element, working('Starting…'));
    try {
      const { id } = await post('/sql/runs', {}, { sql });
      if (signal.aborted) await remove('/sql/runs/{id}', { id });
      else await this.follow(id, onMistake);
    } catch (error) {
      if (!signal.aborted) this.fail(error, () => this.start(sql, onMistake), onMistake);
    }
  }

  /**
   * @param {string} id
   * @param {(message: string) => void} [onMistake]
   */
  follow(id, onMistake, offset = 0) {
    this.running = id;
    redraw(
      this.element,
      working(
        'Running… ',
        button('Stop', () => this.stop()),
      ),
    );
    return this.show(id, offset, onMistake);
  }

  /**
   * @param {string} id
   * @param {number} offset
   * @param {(message: string) => void} [onMistake]
   */
  async show(id, offset, onMistake) {
    const signal = this.next();
    remember({ run: id, offset });
    try {
      const look = () => get('/sql/runs/{id}', { id, wait, offset, limit: pageSize }, signal);
      let run = await look();
      while (!run.result) run = await look();
      this.running = '';
      redraw(this.element, this.results(run, run.result, offset));
    } catch (error) {
      if (signal.aborted) return;
      if (!isPassing(error)) this.running = '';
      this.fail(error, () => this.show(id, offset, onMistake), onMistake);
    }
  }

  /**
   * @param {unknown} error
   * @param {() => unknown} retry
   * @param {(message: string) => void} [onMistake]
   */
  fail(error, retry, onMistake) {
    if (hasStatus(error, 404)) {
      redraw(this.element, empty("That result is no longer kept, or is someone else's. Run the query again."));
    } else if (isPassing(error)) {
      redraw(this.element, failure(error, retry));
    } else {
      redraw(this.element, notice('failed', messageOf(error)));
      onMistake?.(messageOf(error));
    }
  }

  /**
   * @param {Api['Run']} run
   * @param {Api['Preview']} result
   * @param {number} offset
   */
  results({ id, sql, seconds }, result, offset) {
    const end = offset + (result.rows?.length ?? 0);
    return panel(
      [plural(result.total, 'row'), muted(` in ${duration(seconds)}`)],
      h(
        '.results',
        h('details.ran', h('summary', muted('Result of '), h('code', sql)), h('pre', sql)),
        rowsTable(result),
        result.total > end - offset &&
          h(
            'footer.pager',
            muted(`${count(offset + 1)}–${count(end)} of ${count(result.total)}`),
            offset > 0 && button('Previous', () => this.show(id, Math.max(0, offset - pageSize))),
            end < result.total && button('Next', () => this.show(id, end)),
          ),
      ),
      button('Download CSV', () => download('result.csv', '/sql/runs/{id}/csv', { id })),
    );
  }
}

/**
 * Puts the caret where an error points, given where the statement began in the editor.
 * @type {(editor: HTMLTextAreaElement, start: number, message: string) => void}
 */
function pointAt(editor, start, message) {
  const [, line, column] = message.match(/line (\d+)(?::|, column )(\d+)/)?.map(Number) ?? [];
  if (!line) return;
  const above = editor.value
    .slice(start)
    .split('\n')
    .slice(0, line - 1);
  const at = above.reduce((sum, text) => sum + text.length + 1, start + column - 1);
  editor.focus();
  editor.setSelectionRange(at, at);
}

/** @param {Visit} visit */
export async function sqlPage({ parameters, signal }) {
  const tables = await get('/tables', {}, signal);
  const draft = `sql ${caller.hub.identity} ${caller.name}`;
  const editor = h(
    'textarea.editor',
    { spellcheck: 'false', autofocus: true, 'aria-label': 'SQL', onkeydown },
    localStorage.getItem(draft) ?? example,
  );
  editor.addEventListener('input', () => localStorage.setItem(draft, editor.value));
  const output = new Output(signal);

  function execute() {
    const { selectionStart, selectionEnd, value } = editor;
    const selected = selectionStart < selectionEnd;
    const start = selected ? selectionStart : 0;
    const sql = selected ? value.slice(start, selectionEnd) : value;
    if (!sql.trim()) return editor.focus();
    // Someone who has typed on keeps their caret.
    output.start(sql, (message) => editor.value === value && pointAt(editor, start, message));
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    execute();
  }
  /** This keeps the editor's undo history, which setting its value would clear. @param {string} text */
  function insert(text) {
    editor.focus();
    document.execCommand('insertText', false, text);
  }
  /** @param {string} name */
  function browse(name) {
    output.start(`SELECT * FROM ${name} LIMIT ${pageSize}`);
    output.element.scrollIntoView({ block: 'nearest' });
  }

  if (parameters.run) output.follow(parameters.run, undefined, Number(parameters.offset ?? 0));
  return [
    heading('SQL', { actions: button(['Run', h('kbd', 'Ctrl ↵')], execute, 'primary') }),
    h('.with-side', h('.stack', editor, output.element), panel(null, tableTree(tables, { insert, browse }))),
  ];
}
