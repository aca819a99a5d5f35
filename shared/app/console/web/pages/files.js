import { here, href, reload } from '../address.js';
import { get } from '../api.js';
import { ask } from '../dialog.js';
import { h } from '../dom.js';
import { baseName, bytes, plural } from '../format.js';
import { isTaken, upload } from '../uploads.js';
import { uploadList } from '../waiting.js';
import { attempt, button, fileLink, heading, list, muted, pager, panel, tabs, toast, when } from '../widgets.js';

const size = 100;

/** @param {string} folder */
const folderLink = (folder, label = baseName(folder)) => h('a', { href: href(['files'], { folder }) }, label);

/** @param {string} folder */
function crumbs(folder) {
  const parts = folder.split('/').slice(0, -1);
  return parts.map((part, i) => [i > 0 && muted(' / '), folderLink(`${parts.slice(0, i + 1).join('/')}/`, part)]);
}

/**
 * @param {string} folder
 * @param {File} file
 */
async function uploadOrReplace(folder, file) {
  const key = folder + file.name;
  try {
    await upload(key, file, false);
  } catch (error) {
    if (!isTaken(error)) throw error;
    const warning = h('p', 'If the file that is there has not been loaded yet, its rows never will be.');
    if (!(await ask(`Replace ${file.name}?`, warning, { verb: 'Replace', kind: 'danger' }))) return;
    await upload(key, file, true);
  }
  toast('completed', `Uploaded ${file.name}.`);
  if (location.hash.startsWith('#/files')) reload();
}

/** @param {Api['Entry']} entry */
function nameCell({ key, files }) {
  if (!key.endsWith('/')) return fileLink(key);
  return [h('b', folderLink(key, `${baseName(key)}/`)), muted(` ${plural(files, 'file')}`)];
}

/** @param {string} folder */
function dropZone(folder) {
  /** @param {FileList | null | undefined} chosen */
  async function send(chosen) {
    const files = [...(chosen ?? [])];
    input.value = '';
    for (const file of files) await attempt(() => uploadOrReplace(folder, file));
  }
  const input = h('input', { type: 'file', multiple: true, hidden: true });
  input.addEventListener('change', () => send(input.files));
  /** @param {DragEvent} event */
  function hover(event) {
    event.preventDefault();
    zone.classList.toggle('over', event.type === 'dragover');
  }
  /** @param {DragEvent} event */
  function ondrop(event) {
    hover(event);
    send(event.dataTransfer?.files);
  }
  const zone = h(
    '.drop',
    { ondragover: hover, ondragleave: hover, ondrop },
    'Drop files here, or ',
    button('choose files', () => input.click(), 'link'),
    input,
  );
  return zone;
}

/** @param {string} open A folder, or blank for the waiting uploads. */
const filesHeading = (open) =>
  heading('Files', {
    actions: tabs('Folders', [
      ['Inbound', href(['files'], { folder: 'inbound/' }), open.startsWith('inbound/')],
      ['Not yet loaded', href(['files', 'waiting']), !open],
      ['Outbound', href(['files'], { folder: 'outbound/' }), open.startsWith('outbound/')],
    ]),
  });

/** @param {Visit} visit */
export async function filesPage({ parameters, signal }) {
  const folder = parameters.folder ?? 'inbound/';
  const offset = Number(parameters.offset ?? 0);
  const { entries, total } = await get('/files', { folder, offset, limit: size }, signal);
  return [
    filesHeading(folder),
    folder.startsWith('inbound/') && folder !== 'inbound/' && dropZone(folder),
    panel(crumbs(folder), [
      list(
        [
          ['Name', nameCell],
          ['Modified', (entry) => when(entry.modified)],
          ['Size', (entry) => bytes(entry.size), 'number'],
        ],
        entries,
        'This folder is empty.',
      ),
      pager({ offset, size, total, shown: entries?.length ?? 0 }, (next) => here({ offset: next })),
    ]),
  ];
}

/** @param {Visit} visit */
export async function waitingPage({ parameters, signal }) {
  const { subscription } = parameters;
  const offset = Number(parameters.offset ?? 0);
  const { uploads, total } = await get('/uploads', { subscription, offset, limit: size }, signal);
  return [
    filesHeading(''),
    panel(`Uploads that ${subscription ?? 'their source'} has not loaded`, [
      uploadList(uploads, true),
      pager({ offset, size, total, shown: uploads?.length ?? 0 }, (next) => here({ offset: next })),
    ]),
  ];
}
