# A file in the layout of NPPES as a directory, and a CRM that is matched with it.
systems:
  crm: {rank: 2}
  nppes: {rank: 1, directory: true}

sources:
  load_directory:
    system: nppes
    mode: save
    feed: full
    dedupe: false
    files: {PROVIDERS: {name: "npidata*"}}
    map:
      - object: hcp
        from: PROVIDERS
        when: &person "`Entity Type Code` == '1'"
        key: NPI
        fields:
          npi_num__v: NPI
          first_name__v: Provider First Name
          middle_name__v: Provider Middle Name
          last_name__v: Provider Last Name (Legal Name)
          gender__v: Provider Sex Code
          specialty_1__v: Healthcare Provider Taxonomy Code_1
          phone_1__v: Provider Business Practice Location Address Telephone Number
        defaults: &us {primary_country__v: US}
      - object: address
        from: PROVIDERS
        when: *person
        owner: {object: hcp, key: NPI}
        fields:
          address_line_1__v: Provider First Line Business Practice Location Address
          locality__v: Provider Business Practice Location Address City Name
          administrative_area__v: Provider Business Practice Location Address State Name
          postal_code__v: Provider Business Practice Location Address Postal Code
      - object: address
        from: PROVIDERS
        when: *person
        owner: {object: hcp, key: NPI}
        fields:
          address_line_1__v: Provider First Line Business Mailing Address
          locality__v: Provider Business Mailing Address City Name
          administrative_area__v: Provider Business Mailing Address State Name
          postal_code__v: Provider Business Mailing Address Postal Code
          country__v: Provider Business Mailing Address Country Code (If outside U.S.)
      - &licence
        object: license
        from: PROVIDERS
        when: *person
        owner: {object: hcp, key: NPI}
        fields:
          license_number__v: Provider License Number_1
          type_value__v: Provider License Number State Code_1
      - <<: *licence
        fields: {license_number__v: Provider License Number_2, type_value__v: Provider License Number State Code_2}
      - <<: *licence
        fields: {license_number__v: Provider License Number_3, type_value__v: Provider License Number State Code_3}
      - <<: *licence
        fields: {license_number__v: Provider License Number_4, type_value__v: Provider License Number State Code_4}
      - <<: *licence
        fields: {license_number__v: Provider License Number_5, type_value__v: Provider License Number State Code_5}
  load:
    system: crm
    mode: save
    files: {PEOPLE: {name: "people*"}}
    map:
      - {object: hcp, from: PEOPLE, key: id, defaults: *us}
      - {object: address, from: PEOPLE, owner: {object: hcp, key: id}}
