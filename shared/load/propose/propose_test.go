package propose_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/tributary-mdm/tributary/shared/app/trial"
	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/load/propose"
)

func tryProposing(hub, name, content string) (*propose.Proposal, error) {
	cfg, err := config.Parse(hub)
	if err != nil {
		return nil, err
	}
	return propose.Source(propose.Upload{Name: name, Content: strings.NewReader(content), Size: int64(len(content))}, cfg)
}

// proposed returns a proposal for a file, and the result of loading the whole file with it.
func proposed(t *testing.T, hub, name, content string) (*propose.Proposal, *trial.Result) {
	t.Helper()
	p, err := tryProposing(hub, name, content)
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Parse(hub + p.YAML)
	if err != nil {
		t.Fatalf("%v\n%s", err, p.YAML)
	}
	load := func(name string, content []byte) *trial.Result {
		result, err := trial.Load(t.Context(), cfg, p.Source, name, content)
		if err != nil || result.Failure != "" {
			t.Fatalf("%+v (%v)\n%s", result, err, p.YAML)
		}
		return result
	}
	whole := load(name, []byte(content))
	if diff := cmp.Diff(describe(whole), describe(load(p.TrialName, p.TrialRows))); diff != "" {
		t.Errorf("the trial rows load otherwise than the file:\n%s", diff)
	}
	return p, whole
}

// describe writes each entity as a line of its key and values, with its children's in brackets.
func describe(result *trial.Result) []string {
	values := func(r *trial.Record) string {
		var pairs []string
		for _, v := range r.Values {
			pairs = append(pairs, strings.TrimSuffix(v.Field, "__v")+"="+v.Text)
		}
		return strings.Join(pairs, "; ")
	}
	var lines []string
	for _, r := range result.Records {
		parts := append(slices.Clone(r.Keys), values(r))
		for _, child := range r.Children {
			parts = append(parts, "["+values(child)+"]")
		}
		lines = append(lines, strings.Join(parts, " "))
	}
	slices.Sort(lines)
	if result.Rejected > 0 {
		lines = append(lines, "rejected: "+result.Reason)
	}
	return lines
}

// Each file in testdata has made-up rows, then a line of dashes, and then the records that it should load as.
func TestFilesLoadAsTheirOwnersWouldExpect(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(names) == 0 {
		t.Fatal("no files: ", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			content, want, _ := strings.Cut(string(text), "----\n")
			p, result := proposed(t, "", "f.csv", content)
			if got := strings.Join(describe(result), "\n") + "\n"; got != want {
				t.Errorf("got\n%swant\n%sfrom\n%s", got, want, p.YAML)
			}
		})
	}
}

func TestEachColumnThatIsLeftIsOfferedUnderItsOwnName(t *testing.T) {
	p, _ := proposed(t, "", "f.csv", "氏名,フリガナ,備考,Room #,Room.\n佐々木 健,ササキ ケン,なし,a,b\n")
	for _, name := range []string{"column_2__c", "column_3__c", "room__c", "column_5__c"} {
		if !strings.Contains(p.YAML, name) {
			t.Errorf("%s is not offered in\n%s", name, p.YAML)
		}
	}
}

func TestNoKeyShowsPersonalValues(t *testing.T) {
	for name, content := range map[string]string{
		"phone":        "Last Name,Phone Number\nOkafor,5550101234\nBrandvold,5550105678\n",
		"vague phone":  "Last Name,Practice Number,Doctor No\nOkafor,5550101234,5550101234\nLi,5550105678,5550105678\n",
		"no header":    "5550101234,Robert,Okafor\n5550105678,Margaret,Brandvold\n",
		"email as ID":  "Last Name,ID\nOkafor,bo@example.org\nBrandvold,ute@example.org\n",
		"name in ID":   "Last Name,ID\nOkafor,bokafor1\nBrandvold,ubrandvold\n",
		"phone as ID":  "Last Name,ID,Phone\nOkafor,5550101234,555-010-1234\nBrandvold,5550105678,555-010-5678\n",
		"tax number":   "Last Name,Tax ID\nOkafor,900101234\nBrandvold,900105678\n",
		"SSN as ID":    "Last Name,ID\nOkafor,900-10-1234\nBrandvold,900-10-5678\n",
		"row numbers":  "No.,Last Name\n1,Okafor\n2,Brandvold\n",
		"another's ID": "Owner ID,Last Name\n7,Okafor\n8,Brandvold\n",
		"a shared ID":  "Territory ID,Last Name\n7,Okafor\n7,Brandvold\n",
	} {
		p, result := proposed(t, "", "f.csv", content)
		if len(result.Records) != 2 || !strings.Contains(p.YAML, "hash: true") {
			t.Errorf("%s gave %q from\n%s", name, describe(result), p.YAML)
		}
	}
}

func TestAFileWithNoNamesIsRefused(t *testing.T) {
	for _, content := range []string{
		"NPI,Visits\n1003000126,3\n",
		"ID,Last Name\n1,\n2,\n",
		"Id,Account_vod__c,Name,City_vod__c\na1,001A,9 Quarry Road,Tacoma\n",
	} {
		if _, err := tryProposing("", "f.csv", content); problem.ClassOf(err) != problem.Usage {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

func TestNamesNotesAndOffers(t *testing.T) {
	p, _ := proposed(t, "", "CRM Contacts_2027-01-02 final.csv",
		"Export\nFirstName;Surname;Lic;Sex;ContactId;Since;Site: code;Old ZIP;Fax;Pager;Visits\n"+
			"Mei;Li;1003000126;2;a;25.03.2021;01;98402;5550101234;5550101234;3\n"+
			"Bo;Oh;1417956202;1;b;;02;45402;5550105678;5550105678;12\n")
	if p.Source != "load_crm_contacts" {
		t.Errorf("the source is %s", p.Source)
	}
	said := p.YAML + strings.Join(p.Notes, "\n")
	for _, want := range []string{
		`name: "crm contacts*"`, "key: ContactId", "since__c: {type: date}", "site_code__c: {type: text}",
		"old_zip__c: {type: text}", "fax__c: {type: text}", "pager__c: {type: text}", "visits__c: {type: number}",
		`"Lic" is taken for npi_num__v because of its values`, `"Sex" is left out`, "US is guessed from the NPIs",
	} {
		if !strings.Contains(said, want) {
			t.Errorf("%s is missing from\n%s", want, said)
		}
	}
}

func TestTheHeadersLanguageGivesTheEncoding(t *testing.T) {
	for name, c := range map[string]struct{ header, surname string }{
		"windows-1252": {"Vorname;Nachname", "Jäger"},
		"windows-1250": {"Imię;Nazwisko", "Łęcki"},
		"windows-1251": {"Имя;Фамилия", "Лебедева"},
		"shift_jis":    {"名;姓;郵便番号", "佐々木"},
	} {
		encoding, err := htmlindex.Get(name)
		if err != nil {
			t.Fatal(err)
		}
		row := "A;" + c.surname + strings.Repeat(";", strings.Count(c.header, ";")-1)
		content, err := encoding.NewEncoder().String(c.header + "\n" + row + "\n")
		if err != nil {
			t.Fatal(err)
		}
		p, result := proposed(t, "", "f.csv", content)
		if !strings.Contains(p.Notes[0], name) || !strings.Contains(describe(result)[0], "last_name="+c.surname) {
			t.Errorf("%s gave %q, with the notes %q", name, describe(result), p.Notes)
		}
	}
	_, err := tryProposing("", "f.csv", "First Name,Last Name\nAda,\xa3\xeacki\n")
	if _, undecoded := errors.AsType[*feed.EncodingError](err); !undecoded {
		t.Errorf("an English header, which shows no encoding, gave %v", err)
	}
}

func TestASourceIsNamedForWhatEveryEditionShares(t *testing.T) {
	for _, name := range []string{"Doctors (final) v2.csv", "doctors (1).csv", "Doctors - Copy.csv", "doctors_v10.csv"} {
		if p, _ := proposed(t, "", name, "ID,Last Name\n7,Li\n"); !strings.Contains(p.YAML, `name: "doctors*"`) {
			t.Errorf("%s gave\n%s", name, p.YAML)
		}
	}
}

func TestJSONLines(t *testing.T) {
	_, result := proposed(t, "", "f.jsonl", `{"id": 7, "lastName": "Okafor", "country": "Nigeria"}`+"\n")
	if want := "f:HCP:7 primary_country=NG; last_name=Okafor"; !slices.Equal(describe(result), []string{want}) {
		t.Errorf("got %q", describe(result))
	}
}

func TestAHubsOwnFieldsAndEntitiesAreKnown(t *testing.T) {
	const hub = `model:
  hcp: {fields: {territory__c: {type: text}}}
  study__c: {kind: entity, fields: {protocol__c: {type: text}}}
`
	for content, want := range map[string]string{
		"ID,Surname,Territory\n7,Okafor,North\n": "f:HCP:7 primary_country=US; last_name=Okafor; territory__c=North",
		"ID,Protocol\n7,P-1\n":                   "f:STUDY__C:7 primary_country=US; protocol__c=P-1",
	} {
		if _, result := proposed(t, hub, "f.csv", content); !slices.Equal(describe(result), []string{want}) {
			t.Errorf("got %q, want %q", describe(result), want)
		}
	}
}

// Whatever a file holds, a proposal must be a valid configuration.
func FuzzSource(f *testing.F) {
	f.Add("contacts", "Id;First Name;Surname;Since;Site: code\n1;Mei;Li;25.03.2021;01\n")
	f.Add("2027", "Hospital Name,Country,\"a\n# b\"\nLakeside,USA,\nMeridian,ca,\n")
	f.Add("", "\"Last`Name\",Company,Type\nLi,,Person\n,Quarry Clinic,Clinic\n")
	f.Add("", "\"Last`Name\",Company\nLi,\n,Quarry Clinic\n")
	f.Add("", "Rndrng_NPI,Rndrng_Prvdr_Last_Org_Name\n1003000126,Li\n")
	f.Add("empty", "First Name,Last Name\n")
	f.Fuzz(func(t *testing.T, name, content string) {
		p, err := tryProposing("", strings.ReplaceAll(name, "/", "")+".csv", content)
		if err != nil {
			return
		}
		if _, err := config.Parse(p.YAML); err != nil {
			t.Fatalf("%v\n%s", err, p.YAML)
		}
	})
}
