# The trade's common files. The first layout that fits is used; layout.go explains each key.

- name: NPPES
  signs:
    - [NPI, Provider Last Name (Legal Name)]
    - [NPI, Provider Organization Name (Legal Business Name)]
  country: US
  columns:
    id: [NPI]
    npi_num__v: [NPI]
    kind: [Entity Type Code]
    first_name__v: [Provider First Name]
    middle_name__v: [Provider Middle Name]
    last_name__v: [Provider Last Name (Legal Name)]
    corporate_name__v: [Provider Organization Name (Legal Business Name)]
    medical_degree_1__v: [Provider Credential Text]
    gender__v: [Provider Sex Code, Provider Gender Code]
    specialty_1__v: [Healthcare Provider Taxonomy Code_1]
    specialty_2__v: [Healthcare Provider Taxonomy Code_2]
    specialty_3__v: [Healthcare Provider Taxonomy Code_3]
    phone_1__v:
      - Provider Business Practice Location Address Telephone Number
      - Provider Business Mailing Address Telephone Number
    address_line_1__v:
      - Provider First Line Business Practice Location Address
      - Provider First Line Business Mailing Address
    address_line_2__v:
      - Provider Second Line Business Practice Location Address
      - Provider Second Line Business Mailing Address
    locality__v:
      - Provider Business Practice Location Address City Name
      - Provider Business Mailing Address City Name
    administrative_area__v:
      - Provider Business Practice Location Address State Name
      - Provider Business Mailing Address State Name
    postal_code__v:
      - Provider Business Practice Location Address Postal Code
      - Provider Business Mailing Address Postal Code
    country__v:
      - Provider Business Practice Location Address Country Code (If outside U.S.)
      - Provider Business Mailing Address Country Code (If outside U.S.)
    license_number__v: [Provider License Number_1]
    type_value__v: [Provider License Number State Code_1]
  people: ["1", Individual]
  needs: kind
  distinct: true
  notes:
    - A deactivated NPI has no entity type and no name, so its row is passed over.
    - "To add a provider to the hub only when another source has them too, set `directory: true` on the system."

- name: Open Payments
  signs:
    - [Covered_Recipient_Profile_ID]
    - [Physician_Profile_ID]
    - [Teaching_Hospital_ID, Teaching_Hospital_Name]
  country: US
  columns:
    id: [Covered_Recipient_Profile_ID, Physician_Profile_ID]
    organisation_id: [Teaching_Hospital_ID]
    corporate_name__v: [Teaching_Hospital_Name]
    npi_num__v: [Covered_Recipient_NPI, Physician_NPI]
    first_name__v:
      [Covered_Recipient_First_Name, Covered_Recipient_Profile_First_Name, Physician_First_Name,
       Physician_Profile_First_Name]
    middle_name__v:
      [Covered_Recipient_Middle_Name, Covered_Recipient_Profile_Middle_Name, Physician_Middle_Name,
       Physician_Profile_Middle_Name]
    last_name__v:
      [Covered_Recipient_Last_Name, Covered_Recipient_Profile_Last_Name, Physician_Last_Name,
       Physician_Profile_Last_Name]
    hcp_type__v: [Covered_Recipient_Primary_Type_1, Physician_Primary_Type]
    specialty_1__v:
      [Covered_Recipient_Specialty_1, Covered_Recipient_Profile_Primary_Specialty, Physician_Specialty,
       Physician_Profile_Primary_Specialty]
    address_line_1__v:
      [Recipient_Primary_Business_Street_Address_Line1, Covered_Recipient_Profile_Address_Line_1,
       Physician_Profile_Address_Line_1]
    address_line_2__v:
      [Recipient_Primary_Business_Street_Address_Line2, Covered_Recipient_Profile_Address_Line_2,
       Physician_Profile_Address_Line_2]
    locality__v: [Recipient_City, Covered_Recipient_Profile_City, Physician_Profile_City]
    administrative_area__v: [Recipient_State, Covered_Recipient_Profile_State, Physician_Profile_State]
    postal_code__v: [Recipient_Zip_Code, Covered_Recipient_Profile_Zipcode, Physician_Profile_Zipcode]
    country__v: [Recipient_Country, Covered_Recipient_Profile_Country_Name, Physician_Profile_Country_Name]
  needs: id
  notes:
    - Each recipient becomes one record, however many rows they have. Rows with no recipient's ID are passed over.

- name: the OIG's list of exclusions
  signs:
    - [LASTNAME, FIRSTNAME, BUSNAME, EXCLTYPE]
  country: US
  screened: true
  columns:
    first_name__v: [FIRSTNAME]
    middle_name__v: [MIDNAME]
    last_name__v: [LASTNAME]
    corporate_name__v: [BUSNAME]
    birth_date: [DOB]
    npi_num__v: [NPI]
    specialty_1__v: [SPECIALTY]
    address_line_1__v: [ADDRESS]
    locality__v: [CITY]
    administrative_area__v: [STATE]
    postal_code__v: [ZIP]
  notes:
    - "The full list leaves out those who were reinstated. To follow that, set `feed: full` on the source."

- name: CMS's file of doctors and clinicians
  signs:
    - [NPI, Ind_PAC_ID]
    - [NPI, PAC ID, Last Name]
  country: US
  columns:
    id: [NPI]
    npi_num__v: [NPI]
    first_name__v: [Provider First Name, frst_nm, First Name]
    middle_name__v: [Provider Middle Name, mid_nm, Middle Name]
    last_name__v: [Provider Last Name, lst_nm, Last Name]
    gender__v: [gndr, Gender]
    medical_degree_1__v: [Cred, Credential]
    specialty_1__v: [pri_spec, Primary specialty]
    specialty_2__v: [sec_spec_1, Secondary specialty 1]
    phone_1__v: [Telephone Number, phn_numbr, Phone Number]
    address_line_1__v: [adr_ln_1, Line 1 Street Address]
    address_line_2__v: [adr_ln_2, Line 2 Street Address]
    locality__v: [City/Town, cty, City]
    administrative_area__v: [State, st]
    postal_code__v: [ZIP Code, zip]
  distinct: true

- name: CMS's summary of Medicare services or prescriptions
  signs:
    - [Rndrng_NPI, Rndrng_Prvdr_Last_Org_Name]
    - [Prscrbr_NPI, Prscrbr_Last_Org_Name]
  country: US
  columns:
    id: [Rndrng_NPI, Prscrbr_NPI]
    npi_num__v: [Rndrng_NPI, Prscrbr_NPI]
    kind: [Rndrng_Prvdr_Ent_Cd, Prscrbr_Ent_Cd]
    first_name__v: [Rndrng_Prvdr_First_Name, Prscrbr_First_Name]
    middle_name__v: [Rndrng_Prvdr_MI, Prscrbr_MI]
    last_name__v: [Rndrng_Prvdr_Last_Org_Name, Prscrbr_Last_Org_Name]
    corporate_name__v: [Rndrng_Prvdr_Last_Org_Name, Prscrbr_Last_Org_Name]
    medical_degree_1__v: [Rndrng_Prvdr_Crdntls, Prscrbr_Crdntls]
    gender__v: [Rndrng_Prvdr_Gndr, Prscrbr_Gndr]
    specialty_1__v: [Rndrng_Prvdr_Type, Prscrbr_Type]
    address_line_1__v: [Rndrng_Prvdr_St1, Prscrbr_St1]
    address_line_2__v: [Rndrng_Prvdr_St2, Prscrbr_St2]
    locality__v: [Rndrng_Prvdr_City, Prscrbr_City]
    administrative_area__v: [Rndrng_Prvdr_State_Abrvtn, Prscrbr_State_Abrvtn]
    postal_code__v: [Rndrng_Prvdr_Zip5, Prscrbr_Zip5]
  people: [I]
  distinct: true

- name: CMS's list of hospitals or other facilities
  signs:
    - [Facility ID, Facility Name, ZIP Code]
    - [Provider ID, Hospital Name]
    - [Provider Number, Hospital Name]
    - [CMS Certification Number (CCN), ZIP Code]
    - [Federal Provider Number, Provider Name]
  country: US
  columns:
    id: [Facility ID, Provider ID, Provider Number, CMS Certification Number (CCN), Federal Provider Number]
    corporate_name__v: [Facility Name, Hospital Name, Provider Name]
    hco_type__v: [Hospital Type, Provider Type]
  guess: true

- name: Veeva CRM's addresses
  signs:
    - [Account_vod__c, Name, City_vod__c]
  refusal: they name no person or organisation. Propose a source from the accounts, and then map this file as an
    address whose owner's key is Account_vod__c and whose address_line_1__v is Name

- name: Veeva CRM's accounts
  signs:
    - [Id, NPI_vod__c]
    - [Id, Specialty_1_vod__c]
    - [Id, External_ID_vod__c]
    - [id, ispersonaccount__v]
  columns:
    id: [Id]
    kind: [IsPersonAccount, ispersonaccount__v]
  people: ["true", "1", "yes", y]
  guess: true

- name: a Salesforce export
  signs:
    - [Id, IsPersonAccount]
    - [Id, PersonMailingCity]
    - [Id, LastName, MailingCity]
    - [Id, BillingCity]
    - [Id, OwnerId]
  columns:
    id: [Id]
    kind: [IsPersonAccount]
  people: ["true", "1", "yes", y]
  guess: true

- name: the NHS Organisation Data Service's list of GPs
  positions: &ods
    [code, name, national_grouping, health_geography, address_1, address_2, address_3, address_4, address_5, postcode,
     open_date, close_date, status, sub_type, parent_code, join_date, left_date, telephone, column_19, column_20,
     column_21, amended, column_23, provider, column_25, prescribing_setting, column_27]
  patterns: {code: 'G\d{7}', open_date: '\d{8}'}
  country: GB
  columns:
    id: [code]
    first_name__v: [name]
    last_name__v: [name]
    phone_1__v: [telephone]
    address_line_1__v: [address_1]
    address_line_2__v: [address_2]
    locality__v: [address_3, address_4]
    postal_code__v: [postcode]
  rules:
    - {object: hcp, field: first_name__v, value: "REGEXP_REPLACE(first_name__v, '^[^ ]+$|^.* ')"}
    - {object: hcp, field: last_name__v, value: "REGEXP_REPLACE(last_name__v, ' [^ ]+$')"}
  notes:
    - A name is a surname and then initials, which two rules part.

- name: the NHS Organisation Data Service's list of organisations
  positions: *ods
  patterns: {code: '[A-Z0-9]{3,9}', open_date: '\d{8}', postcode: '[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}'}
  country: GB
  columns:
    id: [code]
    corporate_name__v: [name]
    hco_status__v: [status]
    phone_1__v: [telephone]
    address_line_1__v: [address_1]
    address_line_2__v: [address_2]
    locality__v: [address_3, address_4]
    postal_code__v: [postcode]
  aliases:
    Status: {I: [D, DORMANT], P: [PROPOSED]}
