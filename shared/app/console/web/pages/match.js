// Matching without changing anything: one record, a list, and the matcher's accuracy.
import { href } from '../address.js';
import { get } from '../api.js';
import { isAtLeast } from '../caller.js';
import { heading, needsRole, tabs } from '../widgets.js';
import { accuracyView } from './accuracy.js';
import { lookupView } from './lookup.js';
import { screeningView } from './screening.js';

const views = [
  {
    id: '',
    title: 'One record',
    role: 'reader',
    show: lookupView,
    about: 'Find who a load of some values would match.',
  },
  { id: 'list', title: 'A list', role: 'steward', show: screeningView, about: 'Screen a file against the hub.' },
  { id: 'accuracy', title: 'Accuracy', role: 'steward', show: accuracyView, about: 'Measure precision and recall.' },
];

/** @param {Visit} visit */
export async function matchPage(visit) {
  const offered = views.filter(({ role }) => isAtLeast(role));
  const view = views.find(({ id }) => id === visit.id) ?? views[0];
  if (!offered.includes(view)) return needsRole(view.role);
  const content = await view.show(visit, await get('/match/options', {}, visit.signal));
  return [
    heading('Match', {
      below: `${view.about} Nothing is changed.`,
      actions:
        offered.length > 1 &&
        tabs(
          'What to match',
          offered.map((v) => [v.title, href(['match', v.id]), v === view]),
        ),
    }),
    content,
  ];
}
