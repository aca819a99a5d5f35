// A record's place among organisations, and the records directly below it.
import { here } from '../../address.js';
import { get } from '../../api.js';
import { h } from '../../dom.js';
import { count } from '../../format.js';
import { hierarchyDrawing } from '../../hierarchy.js';
import { label, nameLink, stateBadge } from '../../records.js';
import { badge, list, pager, panel, tabs } from '../../widgets.js';

const size = 10;

/** @type {Record<string, string>} */
const titles = { hcp: 'Doctors', hco: 'Organisations' };

/** @type {(node: Api['StewardNode'], visit: Visit) => Promise<Child>} */
async function membersPanel({ vid, members: counts }, { parameters, signal }) {
  const objects = [...new Set([...Object.keys(titles), ...Object.keys(counts)])].filter((object) => counts[object]);
  if (!objects.length) return null;
  const object = objects.find((name) => name === parameters.members) ?? objects[0];
  const offset = Number(parameters.offset ?? 0);
  const { members, total } = await get('/records/{ref}/members', { ref: vid, object, offset, limit: size }, signal);
  const rows = list(
    [
      ['Name', (m) => [h('b', nameLink(m)), ' ', m.primary && badge('accent', 'primary')]],
      ['NPI', (m) => m.npi],
      ['Place', (m) => m.place],
      ['Relationship', (m) => m.relationships?.join(', ')],
      ['State', stateBadge],
    ],
    members,
    'There are no more.',
  );
  const views = tabs(
    'Kind of member',
    objects.map((name) => [
      `${titles[name] ?? label(name)} (${count(counts[name])})`,
      here({ members: name, offset: 0 }),
      name === object,
    ]),
  );
  const pages = pager({ offset, size, total, shown: members?.length ?? 0 }, (next) => here({ offset: next }));
  return panel('Members', [rows, pages], views);
}

/** @type {(record: Api['StewardProfile'], visit: Visit) => Promise<Child>} */
export async function organisationPanels(record, visit) {
  if (record.object !== 'hco' && !record.children?.some(({ object }) => object === 'parenthco')) return null;
  const hierarchy = await get('/records/{ref}/hierarchy', { ref: record.vid }, visit.signal);
  const [node] = hierarchy.nodes ?? [];
  return [
    !!hierarchy.links?.length && panel('Hierarchy', hierarchyDrawing(hierarchy)),
    await membersPanel(node, visit),
  ];
}
