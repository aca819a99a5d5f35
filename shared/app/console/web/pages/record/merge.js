// Merging a record with another that a steward has found.
import { go, href } from '../../address.js';
import { get, post } from '../../api.js';
import { askChange, warningNotices } from '../../changes.js';
import { sideBySide } from '../../comparison.js';
import { ask } from '../../dialog.js';
import { h, textOf } from '../../dom.js';
import { choice, picked, recordPicker } from '../../picker.js';
import { keysOf, nameOf } from '../../records.js';

/** @param {Api['StewardPair']} pair */
function confirmMerge(pair) {
  const records = pair.records ?? [];
  const vids = records.map(({ vid }) => vid);
  // Receivers have known the older VID for longer.
  const [older] = vids.toSorted();
  const winners = records.map((record) =>
    choice({ name: 'winner', value: record.vid, checked: record.vid === older }, nameOf(record), record.vid),
  );
  const body = [
    warningNotices(pair.warnings),
    h(
      '.panel',
      sideBySide(
        pair,
        records.map((record) => [h('b', nameOf(record)), keysOf(record)]),
      ),
    ),
    h('fieldset.choices.across', h('legend', 'Which VID lives on?'), winners),
  ];
  const hasWarnings = Boolean(pair.warnings?.length);
  return askChange('Merge these records?', body, {
    verb: hasWarnings ? 'Merge anyway' : 'Merge',
    kind: 'danger',
    send(data, { note }) {
      const ref = textOf(data, 'winner');
      const [loser] = vids.filter((vid) => vid !== ref);
      return post('/records/{ref}/merge', { ref }, { loser, note, cautious: !hasWarnings });
    },
    said: () => 'Merged.',
    after: (outcome) => go(href(['records', outcome.records?.[0].vid ?? older])),
  });
}

/** @param {Api['StewardProfile']} record */
export const merge = ({ vid, object, name }) =>
  ask(`Merge ${nameOf({ name })} with…`, recordPicker('The other record', { object, except: [vid] }), {
    verb: 'Compare',
    submit: async (data) => confirmMerge(await get('/records/{ref}/compare', { ref: vid, with: picked(data) })),
  });
