// Calls the hub's API. A path is written as in openapi.json, such as '/jobs/{id}', and parameters fill it.
import { query } from './address.js';
import { h } from './dom.js';

/** The hub's refusal of a request or, with status 0, its silence. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {Api['ErrorModel'] & Partial<Api['Visitor']>} problem
   */
  constructor(status, problem) {
    const reasons = (problem.errors ?? []).map((error) => `${error.location}: ${error.message}`);
    super([problem.detail, ...reasons].join('\n'));
    this.status = status;
    this.problem = problem;
  }
}

/** @type {(error: unknown, ...statuses: number[]) => error is ApiError} */
export const hasStatus = (error, ...statuses) => error instanceof ApiError && statuses.includes(error.status);

/** Whether the same request may well work another time. @param {unknown} error */
export const isPassing = (error) => hasStatus(error, 0, 401, 429, 500, 502, 503, 504);

/** Whether a request was given up by the page itself. @param {unknown} error */
export const isAborted = (error) => error instanceof DOMException && error.name === 'AbortError';

export const silence = () => new ApiError(0, { detail: 'The hub did not answer. Is it running, and are you online?' });

export const session = {
  /** The identity of the hub that the page shows. Another hub at the same address refuses the page's requests. */
  hub: '',
  /**
   * Lets someone sign in again without leaving the page, and says whether they did.
   * @type {(refusal: ApiError) => Promise<boolean>}
   */
  renew: async () => false,
  /** Leaves the page, because another hub now answers. */
  restart: () => {},
};

// Local storage belongs to one port, where a cookie would go to all of them.
export const savedToken = () => localStorage.getItem('token') ?? '';
export const saveToken = (/** @type {string} */ token) => localStorage.setItem('token', token);

/** The headers that say who is asking, and of which hub. @returns {Record<string, string>} */
export const credentials = (token = savedToken(), hub = session.hub) => ({
  ...(token && { Authorization: `Bearer ${token}` }),
  ...(hub && { 'Tributary-Hub': hub }),
});

/** @type {(path: string, parameters: object) => string} */
function urlOf(path, parameters) {
  /** @type {Query} */
  const rest = { ...parameters };
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => {
    const value = String(rest[name]);
    delete rest[name];
    return encodeURIComponent(value);
  });
  return `api${filled}${query(rest)}`;
}

/**
 * Makes one request, and throws an ApiError unless it succeeds.
 * @param {string} url
 * @param {RequestInit} options
 */
export async function send(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw options.signal?.aborted ? error : silence();
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, { detail: `The hub answered ${response.status}.`, ...problem });
}

/**
 * @param {string} method
 * @param {string} url
 * @param {{json?: unknown, signal?: AbortSignal, hub?: string}} options
 * @returns {Promise<Response>}
 */
async function request(method, url, options = {}) {
  const { json, signal, hub } = options;
  const body = json === undefined ? undefined : JSON.stringify(json);
  const headers = { ...credentials(savedToken(), hub), ...(body && { 'Content-Type': 'application/json' }) };
  try {
    return await send(url, { method, headers, body, signal });
  } catch (error) {
    if (hasStatus(error, 421)) session.restart();
    // A request from someone unknown has changed nothing, so it is safe to make again.
    if (hasStatus(error, 401) && (await session.renew(error))) return request(method, url, options);
    throw error;
  }
}

/**
 * An answer that breaks off was lost too.
 * @param {unknown} error
 * @returns {never}
 */
function brokenOff(error) {
  throw isAborted(error) ? error : silence();
}

/**
 * @type {<P extends Route<'get'>>(path: P, parameters: Arguments<'get', P>, signal?: AbortSignal)
 *   => Promise<Answer<'get', P>>}
 */
export const get = async (path, parameters, signal) => {
  const response = await request('GET', urlOf(path, parameters), { signal });
  return response.json().catch(brokenOff);
};

/**
 * @type {<P extends Route<'post'>>(path: P, parameters: Arguments<'post', P>, json?: Sent<'post', P>,
 *   signal?: AbortSignal) => Promise<Answer<'post', P>>}
 */
export const post = async (path, parameters, json, signal) => {
  const response = await request('POST', urlOf(path, parameters), { json, signal });
  return response.json().catch(brokenOff);
};

/** @type {<P extends Route<'delete'>>(path: P, parameters: Arguments<'delete', P>) => Promise<Answer<'delete', P>>} */
export const remove = async (path, parameters) => {
  const response = await request('DELETE', urlOf(path, parameters));
  return response.json().catch(brokenOff);
};

/** How long the browser is given to start saving a download, in milliseconds. */
const savingTime = 60_000;

/**
 * Saves what a route sends, under a name.
 * @type {<P extends Route<'get'>>(name: string, path: P, parameters: Arguments<'get', P>) => Promise<void>}
 */
export const download = async (name, path, parameters) => {
  // A hosted console redirects to a bucket, which would refuse the header that names the hub.
  const response = await request('GET', urlOf(path, parameters), { hub: '' });
  const url = URL.createObjectURL(await response.blob().catch(brokenOff));
  h('a', { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), savingTime);
};
