# What headers call things, by language. Phrases are separated by commas, and compared without case, accents,
# spaces or punctuation. An earlier phrase of a role beats a later one.
#
# roles          the phrases for each field, or for one of the other roles in role.go
# people         words that say that a column is about a person: "Doctor Name" is a name, and a person's
# organisations  the same for an organisation
# addresses      words that tell one of a row's addresses from another
# fillers        words that add nothing
# others         words that say that a column is about someone else, whatever its values look like
# country        where files with such headers most often come from
# encoding       what Excel on Windows saves text in there

- roles:
    id: id, uid, uuid, guid, identifier, key, vid, rec id, ref, reference, reg, registration, registration number,
      reg no, external id, crm id, source id, unique id, code
    counter: no, nr, num, number, row, row number, row id, line, line number, index, idx, s no, sr no, sl no, serial,
      unnamed 0
    kind: is person account, is person, is individual, entity type, entity, party type, record type, record type name,
      type, kind, category
    name: name, full name, display name, formatted name, name in full, complete name
    birth_date: date of birth, birth date, dob, birthday, born
    first_name__v: first name, first, given name, given names, forename, forenames, fname, christian name, first nm
    middle_name__v: middle name, middle, middle names, middle initial, mname, mi, mid name
    last_name__v: last name, last, surname, family name, lname, last nm
    corporate_name__v: corporate name, legal business name, business name, bus name, legal name, trading name
    npi_num__v: npi, npi number, npi num, npi no, npi id, national provider identifier
    specialty_1__v: specialty, speciality, specialty 1, speciality 1, specialization, specialisation, taxonomy code
    specialty_2__v: specialty 2, speciality 2, secondary specialty, subspecialty
    specialty_3__v: specialty 3, speciality 3
    medical_degree_1__v: degree, credential, credentials, medical degree, qualification
    gender__v: gender, sex, gender code
    email_1__v: email, email address, mail, email 1, email id
    phone_1__v: phone, phone number, telephone, telephone number, tel, phone no, tel no, phone 1, contact number,
      contact no, office number, work number, mobile, mobile phone, mobile number, mobile no, cell, cell phone
    hco_type__v: hospital type, facility type, organization type, organisation type, practice type, site type
    hcp_type__v: provider type, profession, professional type
    data_privacy_opt_out__v: data privacy opt out, privacy opt out, opt out, opted out, gdpr opt out, do not share
    address_line_1__v: address line 1, address 1, street address, street address 1, street, street 1, street name,
      address, addr 1, addr, line 1, street line 1, first line
    address_line_2__v: address line 2, address 2, street address 2, street 2, addr 2, line 2, street line 2, suite
    premise_number__v: house number, house no, street number, building number
    formatted_address__v: full address, formatted address, complete address
    locality__v: city, town, city town, town city, post town, locality, city name, suburb, municipality
    administrative_area__v: state, state code, province, state province, state name, state abbreviation, region, st
    postal_code__v: postal code, zip, zip code, postcode, zip postal code, zip 5, postal, pin code, eircode
    country__v: country, country code, country name, country iso, iso country, country region, nation
    license_number__v: license number, licence number, license, licence, license no, licence no, state license,
      state license number, medical license, gmc number, gmc reference number
    body__v: license state, licence state, licensing body, licensing board
    expiration_date__v: license expiry, licence expiry, license expiration, license expiration date, licence expiry date
  people: person, individual, physician, doctor, dr, hcp, clinician, practitioner, prescriber, attendee, guest,
    participant, delegate, speaker, registrant, investigator, surgeon, dentist, gp
  organisations: organization, organisation, org, hco, hospital, facility, clinic, practice, site, company,
    institution, pharmacy, employer, centre, center, surgery
  addresses: mailing, billing, shipping, home, other, delivery
  fillers: provider, contact, account, customer, client, member, vendor, supplier, payee, employee, record, primary,
    main, business, work, office, location, preferred, current, the, of, your
  others: owner, manager, assistant, rep, representative, parent, supervisor, director, official, referring, spouse,
    created, modified, updated, by, emergency, secretary, host, sponsor, manufacturer, replacement, group, fax

- country: DE
  encoding: windows-1252
  roles:
    id: kundennummer, kunden nr, kennung, schlüssel, teilnehmernummer
    counter: lfd nr, nummer
    first_name__v: vorname, vornamen, rufname
    last_name__v: nachname, familienname, zuname
    birth_date: geburtsdatum
    specialty_1__v: fachrichtung, fachgebiet, fachgruppe
    gender__v: geschlecht
    email_1__v: email adresse
    phone_1__v: telefon, telefonnummer, rufnummer, mobil
    address_line_1__v: straße, straße hausnummer, straße nr, straße hausnr, str, anschrift, adresse
    address_line_2__v: adresszusatz
    premise_number__v: hausnummer, hausnr
    locality__v: ort, stadt, wohnort
    administrative_area__v: bundesland, kanton
    postal_code__v: plz, postleitzahl
    country__v: land, staat, ländercode
    license_number__v: lanr, arztnummer, lebenslange arztnummer
    data_privacy_opt_out__v: datenschutzwiderspruch, widerspruch
  people: arzt, arztes, ärztin, arztname, teilnehmer
  organisations: einrichtung, krankenhaus, krankenhauses, klinik, praxis, firma, apotheke, firmenname, klinikname
  fillers: der, des, und

- country: FR
  encoding: windows-1252
  roles:
    id: identifiant, identifiant pp, rpps, numéro rpps, finess, numéro finess, nofinesset
    name: nom, nom complet, nom prénom, prénom nom
    first_name__v: prénom, prénoms, prénom d'exercice
    last_name__v: nom de famille, nom d'exercice, nom d'usage
    corporate_name__v: raison sociale, dénomination
    birth_date: date de naissance
    specialty_1__v: spécialité, libellé savoir-faire
    gender__v: sexe, genre
    email_1__v: courriel, adresse email, adresse mail, mél
    phone_1__v: téléphone, numéro de téléphone, portable
    address_line_1__v: adresse, adresse 1, rue, voie
    address_line_2__v: complément d'adresse, adresse 2
    locality__v: ville, commune, localité, libellé commune
    postal_code__v: code postal, cp, npa
    country__v: pays, code pays
    data_privacy_opt_out__v: opposition, opposition rgpd
  people: médecin, praticien, invité
  organisations: établissement, létablissement, hôpital, structure, société, clinique, pharmacie
  fillers: de, du, la, et

- country: ES
  encoding: windows-1252
  roles:
    id: código, identificador, clave
    name: nombre, nombre completo, nombre y apellidos, apellidos y nombre
    last_name__v: apellidos, apellido, primer apellido, apellido 1, apellido paterno
    second_surname: segundo apellido, apellido 2, apellido materno
    first_name__v: nombres, nombre de pila
    corporate_name__v: razón social
    birth_date: fecha de nacimiento
    specialty_1__v: especialidad
    gender__v: sexo, género
    email_1__v: correo, correo electrónico
    phone_1__v: teléfono, móvil, celular
    address_line_1__v: dirección, domicilio, calle
    locality__v: ciudad, localidad, municipio, población
    administrative_area__v: provincia, estado, comunidad autónoma
    postal_code__v: código postal, cp
    country__v: país
    license_number__v: número de colegiado, número colegiado, nº colegiado, n colegiado, colegiado
    data_privacy_opt_out__v: oposición
  people: médico, asistente, profesional
  organisations: centro, clínica, empresa, institución, establecimiento, farmacia
  fillers: del

- country: IT
  encoding: windows-1252
  roles:
    id: codice, identificativo
    name: nome, nominativo, nome e cognome, cognome e nome, nome completo
    last_name__v: cognome
    corporate_name__v: ragione sociale, denominazione
    birth_date: data di nascita
    specialty_1__v: specializzazione, specialità
    gender__v: sesso
    email_1__v: posta elettronica
    phone_1__v: telefono, cellulare
    address_line_1__v: indirizzo, via
    premise_number__v: civico, numero civico
    locality__v: città, comune
    administrative_area__v: provincia, sigla provincia
    postal_code__v: cap
    country__v: paese, nazione
  people: partecipante
  organisations: struttura, ospedale, azienda
  fillers: della

- country: BR
  encoding: windows-1252
  roles:
    id: cnes, código cnes
    name: nome, nome completo
    first_name__v: primeiro nome
    last_name__v: sobrenome, apelido, último nome
    corporate_name__v: razão social, nome fantasia
    birth_date: data de nascimento
    specialty_1__v: especialidade
    phone_1__v: telefone
    address_line_1__v: endereço, logradouro, morada, rua
    address_line_2__v: complemento
    locality__v: cidade, localidade
    administrative_area__v: uf
    postal_code__v: cep
  organisations: estabelecimento, instituição
  fillers: do, da

- country: NL
  encoding: windows-1252
  roles:
    id: agb code, klantnummer, relatienummer
    name: naam, volledige naam
    first_name__v: voornaam, roepnaam, voorletters
    last_name__v: achternaam, familienaam
    surname_prefix: tussenvoegsel, voorvoegsel
    birth_date: geboortedatum
    specialty_1__v: specialisme
    gender__v: geslacht
    email_1__v: emailadres
    phone_1__v: telefoon, telefoonnummer
    address_line_1__v: straat, straatnaam, adres
    premise_number__v: huisnummer
    locality__v: plaats, woonplaats, gemeente
    license_number__v: big nummer
  people: arts, huisarts, deelnemer
  organisations: organisatie, ziekenhuis, instelling, praktijk, bedrijf

- country: PL
  encoding: windows-1250
  roles:
    name: imię i nazwisko, nazwisko i imię
    first_name__v: imię
    last_name__v: nazwisko
    corporate_name__v: nazwa
    specialty_1__v: specjalizacja
    gender__v: płeć
    address_line_1__v: ulica
    locality__v: miasto, miejscowość
    administrative_area__v: województwo
    postal_code__v: kod pocztowy
    country__v: kraj

- country: SE
  encoding: windows-1252
  roles:
    name: namn, navn
    first_name__v: förnamn, fornavn
    last_name__v: efternamn, efternavn, etternavn
    gender__v: kön, kjønn
    email_1__v: epost
    address_line_1__v: adress, gatuadress
    locality__v: postort, poststed, stad
    postal_code__v: postnummer, postnr

- country: TR
  encoding: windows-1254
  roles:
    name: ad soyad, adı soyadı
    first_name__v: adı, ad
    last_name__v: soyadı, soyad
    corporate_name__v: kurum adı, hastane adı
    specialty_1__v: uzmanlık, branş
    gender__v: cinsiyet
    email_1__v: eposta
    locality__v: şehir, ilçe
    postal_code__v: posta kodu
    country__v: ülke

- country: RU
  encoding: windows-1251
  roles:
    id: код, идентификатор
    name: фио
    first_name__v: имя
    middle_name__v: отчество
    last_name__v: фамилия
    corporate_name__v: наименование, название, организация
    specialty_1__v: специальность
    gender__v: пол
    email_1__v: электронная почта
    phone_1__v: телефон
    address_line_1__v: адрес, улица
    locality__v: город
    postal_code__v: индекс, почтовый индекс
    country__v: страна

- country: JP
  encoding: shift_jis
  roles:
    id: コード, 医療機関コード, 医療機関番号, 施設コード, 医師コード, 会員番号
    name: 名前
    formatted_name__v: 氏名, 医師名
    first_name__v: 名
    last_name__v: 姓, 名字, 苗字
    corporate_name__v: 医療機関名称, 医療機関名, 施設名, 病院名, 名称, 勤務先, 会社名
    birth_date: 生年月日
    specialty_1__v: 診療科, 診療科目
    gender__v: 性別
    email_1__v: メールアドレス, メール
    phone_1__v: 電話番号, 電話
    address_line_1__v: 住所, 所在地, 医療機関所在地
    locality__v: 市区町村
    administrative_area__v: 都道府県
    postal_code__v: 郵便番号
    country__v: 国

- country: CN
  encoding: gb18030
  roles:
    id: 编号, 编码
    counter: 序号
    formatted_name__v: 姓名, 医生姓名
    corporate_name__v: 医院名称, 机构名称, 医院, 单位
    specialty_1__v: 科室, 专业
    gender__v: 性别
    email_1__v: 邮箱, 电子邮件
    phone_1__v: 电话, 联系电话, 手机
    address_line_1__v: 地址
    locality__v: 城市
    administrative_area__v: 省, 省份
    postal_code__v: 邮编, 邮政编码
    country__v: 国家

- country: KR
  encoding: euc-kr
  roles:
    id: 코드, 요양기호
    counter: 번호, 연번
    name: 이름
    formatted_name__v: 성명
    last_name__v: 성
    corporate_name__v: 요양기관명, 기관명, 병원명, 의료기관명
    specialty_1__v: 진료과, 진료과목
    gender__v: 성별
    email_1__v: 이메일
    phone_1__v: 전화번호, 연락처
    address_line_1__v: 주소, 소재지
    postal_code__v: 우편번호
    country__v: 국가
