// Signing in: at the start, and again over an open page when a sign-in has lapsed.
import { reload } from './address.js';
import { saveToken } from './api.js';
import { caller, signInWith, whoIs } from './caller.js';
import { ask } from './dialog.js';
import { h, textOf } from './dom.js';
import { field, form } from './forms.js';
import { heading, panel } from './widgets.js';

/** @import { ApiError } from './api.js' */

const tokenField = () => [
  h('p', 'Open the link that ', h('code', 'tributary serve'), ' printed when it started, or enter its token.'),
  field('Token', h('input', { type: 'password', name: 'token', required: true, autofocus: true, autocomplete: 'off' })),
];

/** A kept token would be sent in place of the new sign-in. @type {(provider: string, target?: string) => Child} */
function providerLink(provider, target) {
  const href = `${provider}?page=${encodeURIComponent(location.hash.slice(1))}`;
  return h('a.button.primary', { href, target, onclick: () => saveToken('') }, 'Sign in with your organisation');
}

/** @param {ApiError} refusal */
export function signInPage({ problem }) {
  const submit = (/** @type {FormData} */ data) => signInWith(textOf(data, 'token').trim()).then(reload);
  const body = problem.sign_in
    ? providerLink(problem.sign_in)
    : form(submit, tokenField(), h('button.primary', 'Sign in'));
  return h('.narrow.stack', heading('Sign in'), panel(null, h('.padded.stack', body)));
}

/** @param {ApiError} refusal */
async function askToSignIn({ problem }) {
  const body = problem.sign_in
    ? [h('p', 'Sign in in a new tab, then come back and continue.'), providerLink(problem.sign_in, '_blank')]
    : tokenField();
  const signedIn = await ask('Your sign-in has ended', [h('p', 'This page is kept, with what you typed.'), body], {
    verb: 'Continue',
    async submit(data) {
      if (!problem.sign_in) await signInWith(textOf(data, 'token').trim());
      await whoIs();
    },
  });
  if (!signedIn) return false;
  const now = await whoIs();
  if (now.name === caller.name && now.hub.identity === caller.hub.identity) return true;
  // What one person began must not be finished under another's name, or on another hub.
  reload();
  return false;
}

/** Requests that are refused together share one question. @type {Promise<boolean> | undefined} */
let asking;

/** @param {ApiError} refusal */
export function signInAgain(refusal) {
  asking ??= askToSignIn(refusal).finally(() => {
    asking = undefined;
  });
  return asking;
}
