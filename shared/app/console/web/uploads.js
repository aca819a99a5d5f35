// Uploads go on while other pages are open. They show their progress, and closing the tab asks first.
import { ApiError, credentials, hasStatus, post, silence } from './api.js';
import { byId, h } from './dom.js';
import { bytes } from './format.js';
import { button } from './widgets.js';

/**
 * Sends a file's bytes. fetch cannot tell how far it has got.
 * @type {(xhr: XMLHttpRequest, plan: Api['UploadPlan'], file: Blob) => Promise<void>}
 */
const transfer = (xhr, { url, headers }, file) =>
  new Promise((resolve, reject) => {
    // A path is the console's own. Anything else is a bucket, which must not be given the token.
    const own = url.startsWith('/');
    xhr.open('PUT', url);
    xhr.responseType = 'json';
    for (const [name, value] of Object.entries({ ...(own && credentials()), ...headers }))
      xhr.setRequestHeader(name, value);
    xhr.onerror = () => reject(silence());
    xhr.onabort = () => reject(new DOMException('The upload was stopped.', 'AbortError'));
    xhr.onload = () => {
      if (xhr.status < 300) resolve();
      else reject(new ApiError(xhr.status, { detail: `The upload was refused with ${xhr.status}.`, ...xhr.response }));
    };
    xhr.send(file);
  });

/**
 * Sends a file to where the hub planned it, with its progress in view.
 * @param {Api['UploadPlan']} plan
 * @param {File} file
 */
async function sendFile(plan, file) {
  const xhr = new XMLHttpRequest();
  const bar = h('progress', { max: file.size || 1, value: 0, 'aria-label': `Uploading ${file.name}` });
  const figure = h('small', { 'aria-hidden': 'true' }, bytes(file.size));
  const stop = button('Stop', () => xhr.abort(), 'link');
  const card = h('.toast.accent.upload', h('span', `Uploading ${file.name}`), stop, bar, figure);
  xhr.upload.onprogress = ({ loaded }) => {
    bar.value = loaded;
    figure.textContent = `${bytes(loaded)} of ${bytes(file.size)}. Keep this tab open.`;
  };
  const warn = (/** @type {Event} */ event) => event.preventDefault();
  addEventListener('beforeunload', warn);
  byId('toasts').append(card);
  try {
    await transfer(xhr, plan, file);
  } finally {
    removeEventListener('beforeunload', warn);
    card.remove();
  }
}

/** Uploads a file under inbound/. @type {(key: string, file: File, replace: boolean) => Promise<void>} */
export async function upload(key, file, replace) {
  await sendFile(await post('/files/uploads', {}, { key, replace, size: file.size }), file);
}

/** Whether an upload failed because its name is taken. The hub says 409, and a bucket 412. @param {unknown} error */
export const isTaken = (error) => hasStatus(error, 409, 412);

/** Uploads a list or labels for matching, and returns its ID. @param {File} file */
export async function bring(file) {
  const plan = await post('/match/files', {}, { name: file.name, size: file.size });
  await sendFile(plan.upload, file);
  return plan.file;
}
