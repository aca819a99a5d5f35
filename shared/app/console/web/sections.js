// The console's pages, in the order of its menu.
import { figurePage } from './pages/figure.js';
import { filesPage, waitingPage } from './pages/files.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { matchPage } from './pages/match.js';
import { overviewPage } from './pages/overview.js';
import { qualityPage } from './pages/quality.js';
import { recordPage } from './pages/record.js';
import { searchPage } from './pages/search.js';
import { sqlPage } from './pages/sql.js';
import { subscriptionPage } from './pages/subscription.js';
import { suspectPage } from './pages/suspect.js';
import { suspectsPage } from './pages/suspects.js';

/**
 * @typedef {object} Section
 * @property {string} name The first part of its address.
 * @property {'reader' | 'steward' | 'admin'} role The least that may open it.
 * @property {string} [title] Its name in the menu.
 * @property {string} [under] If it is not in the menu, the section that is marked there while it is open.
 * @property {Page} [list] The page at #/name.
 * @property {Page} [item] The page at #/name/id.
 */

/** @type {Section[]} */
export const sections = [
  { name: 'overview', role: 'admin', title: 'Overview', list: overviewPage },
  { name: 'subscriptions', role: 'admin', under: 'overview', list: overviewPage, item: subscriptionPage },
  { name: 'jobs', role: 'admin', title: 'Jobs', list: jobsPage, item: jobPage },

  { name: 'suspects', role: 'steward', title: 'Suspects', list: suspectsPage, item: suspectPage },
  { name: 'records', role: 'reader', title: 'Records', list: searchPage, item: recordPage },

  { name: 'match', role: 'reader', title: 'Match', list: matchPage, item: matchPage },
  { name: 'quality', role: 'reader', title: 'Quality', list: qualityPage, item: figurePage },
  { name: 'sql', role: 'reader', title: 'SQL', list: sqlPage },
  { name: 'files', role: 'admin', title: 'Files', list: filesPage, item: waitingPage },
];
