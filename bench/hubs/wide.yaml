# One subscription for each feature that is timed.
systems:
  crm: {rank: 1}
  claims: {rank: 2}
  abroad: {rank: 3}
  warehouse: {}
  mailing: {}

sources:
  load: &load
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map:
      - {object: hcp, from: PEOPLE, key: id, defaults: &us {primary_country__v: US}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
  load_full: {<<: *load, feed: full}
  load_unmatched: {<<: *load, dedupe: false}
  load_logged: {<<: *load, logs: {match: [hcp], data_groups: [hcp]}}
  load_child_logged: {<<: *load, logs: {match: [address]}}
  load_queried: {<<: *load, queries: [pass]}
  load_ruled:
    <<: *load
    rules:
      - {object: hcp, field: last_name__v, value: "UPPERCASE(last_name__v)"}
      - {object: address, field: postal_code__v, value: "LEFT(postal_code__v, 5)"}
      - {object: hcp, reject_if: "ISEMPTY(last_name__v)"}
  load_claims: {<<: *load, system: claims}
  load_abroad:
    <<: *load
    system: abroad
    map:
      - {object: hcp, from: PEOPLE, key: id, defaults: {primary_country__v: CA}}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
  load_sites:
    system: crm
    mode: save
    files: {SITES: {name: "sites*"}}
    map:
      - {object: hco, from: SITES, key: id, defaults: *us}
      - {object: address, from: SITES, owner: {object: hco, key: id}}
  load_links:
    system: crm
    mode: save
    files: {STAFF: {}, OWNERS: {}}
    map:
      - {object: parenthco, from: STAFF, owner: {object: hcp, key: id}, parent: {object: hco, key: parent}}
      - {object: parenthco, from: OWNERS, owner: {object: hco, key: id}, parent: {object: hco, key: parent}}

maintenance:
  report_duplicates: {object: hcp, action: report}
  review_duplicates: {object: hcp, action: review}
  merge_duplicates: {object: hcp, action: merge}

queries:
  pass: {type: inbound, sql: SELECT * FROM people__csv, csv: people}
  directory:
    type: outbound
    csv: directory
    sql: |
      SELECT h.vid__v, h.last_name__v, a.locality__v
      FROM hcp__csv AS h JOIN address__csv AS a ON a.entity_vid__v = h.vid__v

rules:
  capitals: {system: mailing, object: hcp, field: last_name__v, value: "UPPERCASE(last_name__v)"}
  zip3: {system: mailing, object: address, field: postal_code__v, value: "LEFT(postal_code__v, 3)"}

targets:
  export: &export {system: warehouse, extract: full}
  export_plain: {<<: *export, package: {layout: uncompressed}}
  export_parquet: {<<: *export, format: {type: parquet}}
  export_ruled: {<<: *export, system: mailing}
  export_sources: {<<: *export, source_view: all}
  export_queried: {<<: *export, queries: [directory]}
  export_filtered:
    <<: *export
    objects:
      hcp: {where: [["specialty_1__v:in:CD,ON", "source_system:in:crm"]]}
      hco: {where: []}
      address: {}
      parenthco: {}
  delta: {system: warehouse, extract: delta}
  profiles:
    system: warehouse
    type: profile
    entities: [{type: hcp, attributes: [vid__v, last_name__v, addresses__v.locality__v]}]
