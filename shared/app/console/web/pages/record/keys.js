// A record's keys, and taking some of them out.
import { go, href } from '../../address.js';
import { post } from '../../api.js';
import { askChange } from '../../changes.js';
import { h } from '../../dom.js';
import { tickBox } from '../../forms.js';
import { keysOf, label, nameLink, nameOf, particulars, statusWords } from '../../records.js';
import { badge, button, empty, notice, panel, unseen } from '../../widgets.js';

/** @param {string} status */
export const keyBadge = (status) => badge(status === 'A' ? 'ok' : 'warning', statusWords[status] ?? status);

/** @param {Api['StewardKey']} key */
function toggle({ key, status }) {
  const active = status !== 'A';
  const verb = active ? 'Activate' : 'Deactivate';
  const effect = active
    ? 'Its values and children will count again.'
    : 'Its values and children will no longer count. The key stays with this record, so loads still find it.';
  const ask = () =>
    askChange(`${verb} ${key}?`, h('p', effect), {
      verb,
      send: (_, reason) => post('/keys/status', {}, { key, active, ...reason }),
      said: () => `${key} is ${active ? 'active' : 'inactive'}.`,
    });
  return button([verb, unseen(` ${key}`)], ask, 'link');
}

/** @param {Api['StewardUnmergedPart']} part */
function partCard(part) {
  const fates = {
    same: `Keeps the VID ${part.vid}`,
    former: `Has its own VID back, ${part.vid}`,
    new: 'Gets a new VID',
    none: 'Goes back to its directory',
  };
  return h(
    '.part',
    { class: part.gets === 'same' && 'kept' },
    h('small', fates[part.gets]),
    h('b', nameOf(part)),
    h('small', particulars(part)),
    keysOf(part),
  );
}

/** @type {(record: Api['StewardProfile'], keys: string[]) => Promise<boolean>} */
async function unmerge({ vid: ref, name }, keys) {
  if (!keys.length) throw new Error('First tick the keys that do not belong to this record.');
  const preview = await post('/records/{ref}/unmerge/preview', { ref }, { keys });
  const parts = preview.parts ?? [];
  const passesOn = `This VID was made for a key that is leaving. Whoever holds it will now get ${nameOf(parts[0])}.`;
  const body = [
    preview.first_key_leaves && notice('warning', passesOn, ' To avoid that, cancel and tick the other keys instead.'),
    h('.parts', parts.map(partCard)),
    h('p.muted', 'Children and affiliations go with their keys. The parts will never merge again automatically.'),
  ];
  return askChange('Unmerge?', body, {
    verb: 'Unmerge',
    kind: 'danger',
    send: (_, reason) => post('/records/{ref}/unmerge', { ref }, { keys, ...reason }),
    said: ({ records }) => ['Unmerged', records?.slice(1).map((part, i) => [i ? ', ' : ' into ', nameLink(part)]), '.'],
    // The page stays with the person whom it showed, even if their VID or the key in its address is now another's.
    after: ({ records }) => go(href(['records', records?.find((part) => part.name === name)?.vid ?? ref])),
  });
}

/** @type {(record: Api['StewardProfile'], canChange: boolean) => Child} */
export function keysPanel(record, canChange) {
  const keys = record.keys ?? [];
  const canUnmerge = canChange && keys.filter(({ vid }) => vid === record.vid).length > 1;
  /** @param {Api['StewardKey']} key */
  function row(key) {
    const isOwn = key.vid === record.vid;
    const text = h('span', h('span.mono', key.key), !isOwn && h('small', label(key.object)));
    const named = canUnmerge && isOwn ? tickBox(text, { name: 'key', value: key.key }) : text;
    return h('.key', named, keyBadge(key.status), canChange && toggle(key));
  }
  const form = h('form', keys.length ? keys.map(row) : empty('It has no keys.'));
  const ticked = () => new FormData(form).getAll('key').map(String);
  return panel('Keys', form, canUnmerge && button('Unmerge', () => unmerge(record, ticked())));
}
