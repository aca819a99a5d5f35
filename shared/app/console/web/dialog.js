import { h } from './dom.js';
import { form } from './forms.js';

/**
 * Shows a dialog, and resolves to whether it was confirmed. With no verb it only informs.
 *
 * Do the work in submit. The dialog stays open, with its typing, until that has succeeded, and shows what it throws.
 * If submit returns false, as when a further question was declined, the dialog just stays open.
 *
 * @param {string} title
 * @param {Child} body
 * @param {{verb?: string, kind?: 'primary' | 'danger', submit?: (data: FormData) => unknown}} options
 * @returns {Promise<boolean>}
 */
export function ask(title, body, { verb, kind = 'primary', submit } = {}) {
  const { promise, resolve } = Promise.withResolvers();
  /** @param {FormData} data */
  async function confirm(data) {
    if ((await submit?.(data)) === false) return;
    resolve(true);
    dialog.close();
  }
  const content = form(
    confirm,
    [h('h2', title), body],
    [
      // Where confirming is dangerous, a second Enter cancels.
      h(
        'button',
        { type: 'button', autofocus: kind === 'danger', onclick: () => dialog.close() },
        verb ? 'Cancel' : 'Close',
      ),
      verb && h('button', { class: kind, autofocus: kind === 'primary' }, verb),
    ],
  );
  function onclose() {
    resolve(false);
    dialog.remove();
  }
  const dialog = h('dialog', { 'aria-label': title, onclose }, content);
  document.body.append(dialog);
  dialog.showModal();
  // Warnings come first, wherever the focus is.
  dialog.scrollTop = 0;
  return promise;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

/**
 * Calls press with each plain key that is typed outside a dialog or a text box, until the signal is aborted.
 * press returns whether the key was one of its own.
 * @type {(signal: AbortSignal, press: (key: string) => boolean) => void}
 */
export function onShortcut(signal, press) {
  addEventListener(
    'keydown',
    (event) => {
      const typing = document.activeElement?.matches('input:not([type=checkbox], [type=radio]), textarea, select');
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      if (typing || modified || event.repeat || document.querySelector('dialog')) return;
      if (press(event.key.toLowerCase())) event.preventDefault();
    },
    { signal },
  );
}
