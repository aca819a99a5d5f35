// The shell: it finds who is asking, and shows the page that the address names.
import { current, go, reload } from './address.js';
import { ApiError, hasStatus, session } from './api.js';
import { caller, identify, isAtLeast, signInWith, signOut } from './caller.js';
import { closeDialogs } from './dialog.js';
import { byId, fill, h } from './dom.js';
import { placeIn, redraw, returnTo } from './place.js';
import { sections } from './sections.js';
import { signInAgain, signInPage } from './signin.js';
import { attempt, button, deadEnd, failure, heading, needsRole, toast } from './widgets.js';

const main = byId('main');
let visit = new AbortController();
/** What main holds: the entry in the browser's history, and its path. Both are blank unless it is a page. */
let shown = { entry: '', path: '' };

/** @param {Partial<Api['Visitor']>} visitor */
function showVisitor({ hub, name, role, sign_out: signOutPath }) {
  async function leave() {
    await signOut(signOutPath);
    shown = { entry: '', path: '' };
    reload();
  }
  fill(byId('hub'), hub?.name);
  redraw(byId('account'), name && [h('span', `${name} (${role || 'no role'})`), button('Sign out', leave, 'link')]);
}

/** @type {(signal: AbortSignal) => Promise<Child>} */
async function render(signal) {
  await identify();
  signal.throwIfAborted();
  showVisitor(caller);
  const { path, parameters } = current();
  const [asked, id = ''] = path.split('/').map(decodeURIComponent);
  const offered = sections.filter((section) => section.title && isAtLeast(section.role));
  // Everyone starts on the first page that their role has.
  const section = asked ? sections.find(({ name }) => name === asked) : offered[0];
  const open = section?.under ?? section?.name;
  redraw(
    byId('sections'),
    offered.map(({ name, title }) => h('a', { href: `#/${name}`, 'aria-current': name === open && 'page' }, title)),
  );

  const page = id ? section?.item : section?.list;
  if (!section || !page) return deadEnd('No such page', 'The console has no page at this address.');
  if (!isAtLeast(section.role)) return needsRole(section.role);
  return page({ id, parameters, signal });
}

/** @param {unknown} error */
function refusal(error) {
  if (error instanceof ApiError && error.problem.hub) {
    showVisitor(error.problem);
    if (!error.problem.role) fill(byId('sections'));
  }
  if (hasStatus(error, 401)) return signInPage(error);
  return [heading(hasStatus(error, 404) ? 'Not found' : 'This page could not be shown'), failure(error, show)];
}

/** Notes the place on the page, for when Back or a reload returns to it. */
function savePlace() {
  if (shown.entry) sessionStorage.setItem(shown.entry, JSON.stringify(placeIn(main)));
}

/** @type {(content: Child, next: typeof shown) => void} */
function display(content, next) {
  const saved = next.entry !== shown.entry && sessionStorage.getItem(next.entry);
  if (saved) {
    returnTo(fill(main, content), JSON.parse(saved));
  } else if (next.entry && shown.entry && next.path === shown.path) {
    redraw(main, content);
  } else {
    fill(main, content);
    scrollTo(0, 0);
    const first = /** @type {HTMLElement | null} */ (main.querySelector('[autofocus]'));
    (first ?? main).focus({ preventScroll: true });
  }
  shown = next;
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  savePlace();
  closeDialogs();
  main.ariaBusy = 'true';
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token) {
    history.replaceState(null, '', '#/');
    await attempt(() => signInWith(token));
  }
  if (!history.state) history.replaceState(`place ${Date.now()} ${Math.random()}`, '');
  try {
    const content = await render(signal);
    signal.throwIfAborted();
    display(content, { entry: history.state, path: current().path });
  } catch (error) {
    if (signal.aborted) return;
    display(refusal(error), { entry: '', path: '' });
  }
  main.ariaBusy = 'false';
}

session.renew = signInAgain;
session.restart = () => {
  toast('warning', 'Another hub is now served at this address.');
  go('#/');
};
history.scrollRestoration = 'manual';
addEventListener('hashchange', show);
addEventListener('pagehide', savePlace);
byId('skip').addEventListener('click', () => main.focus());
show();
