// Who is using the console, and on which hub.
import { credentials, hasStatus, savedToken, saveToken, send, session } from './api.js';

const roles = ['reader', 'steward', 'admin'];

/** Whoever was last identified. @type {Api['Visitor']} */
export let caller = { hub: { name: '', identity: '' } };

/** Asks whose a token is or, with none, who has signed in. @returns {Promise<Api['Visitor']>} */
export async function whoIs(token = savedToken()) {
  const response = await send('api/me', { headers: credentials(token, '') });
  return response.json();
}

export async function identify() {
  caller = await whoIs();
  session.hub = caller.hub.identity;
}

/** Keeps a token only if the hub knows it, since every tab uses the one that is kept. @param {string} token */
export async function signInWith(token) {
  const unknown = new Error('This hub does not know that token. The printed one changes each time the hub starts.');
  // Nothing else can go in a header.
  if (!/^[ -~]+$/.test(token)) throw unknown;
  await whoIs(token).catch((error) => {
    throw hasStatus(error, 401) ? unknown : error;
  });
  saveToken(token);
}

/**
 * Whether the caller has at least a role. It only chooses what to offer; the hub decides what is allowed.
 * @param {string} least
 */
export const isAtLeast = (least) => roles.indexOf(caller.role ?? '') >= roles.indexOf(least);

/** Signs out, and forgets all that was typed. @param {string} [path] Where to end the session, if there is one. */
export async function signOut(path) {
  if (path) await send(path, { method: 'POST' });
  localStorage.clear();
  sessionStorage.clear();
}
