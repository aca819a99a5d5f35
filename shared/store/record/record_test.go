package record_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

const (
	settings = `
model: {hcp: {fields: {data_privacy_opt_out__c: {type: boolean}, consent__c: {}}}}
systems: {crm: {rank: 1}, claims: {rank: 2}, web: {rank: 2}, npi: {directory: true}}
`
	lastName = "last_name__v"
	gender   = "gender__v"
)

// bench edits entities as a store would, but keeps nothing. It is the commit in progress.
type bench struct {
	t       *testing.T
	model   *model.Model
	deriver *record.Deriver
	commit  int64
	nextVID int64
}

func newBench(t *testing.T) *bench {
	cfg, err := config.Parse(settings)
	if err != nil {
		t.Fatal(err)
	}
	return &bench{t: t, model: cfg.Model(), deriver: record.NewDeriver(cfg), commit: 1, nextVID: 1}
}

func (b *bench) Number() int64 { return b.commit }

func (b *bench) Reserve(n int) int64 {
	b.nextVID += int64(n)
	return b.nextVID - int64(n)
}

// entity returns a derived HCP with one source's values, given as field, value, field, value.
func (b *bench) entity(system string, values ...string) *record.Entity {
	hcp, _ := b.model.Object(model.HCP)
	e := &record.Entity{Object: hcp, VID: b.Reserve(1)}
	b.send(e, system, values...)
	return e
}

// send sets a system's values in a commit of their own.
func (b *bench) send(e *record.Entity, system string, values ...string) *record.Contribution {
	key := record.Key{Source: system, Item: "HCP", Value: "1"}
	c := e.Source(key)
	if c == nil {
		c = e.Add(e.Object, b.Reserve(record.IDsPerContribution), system, b.commit)
		c.Key = key
		c.KeyStatus = model.Active
	}
	for pair := range slices.Chunk(values, 2) {
		c.Set(b.field(e, pair[0]).Index, pair[1], b.commit)
	}
	b.derive(e)
	return c
}

func (b *bench) addAddress(e *record.Entity, system, line string) {
	b.addAddressIn(e, system, line, "")
}

func (b *bench) addAddressIn(e *record.Entity, system, line, postalCode string) {
	address, _ := b.model.Object(model.Address)
	via := b.send(e, system).ID
	c := e.Add(address, b.Reserve(record.IDsPerContribution), system, b.commit)
	c.Via = via
	c.Values[address.Identity[0].Index] = line
	postal, _ := address.Field("postal_code__v")
	c.Values[postal.Index] = postalCode
	b.derive(e)
}

func (b *bench) correct(e *record.Entity, field, value string) {
	e.Correct(&e.Master, map[*model.Field]string{b.field(e, field): value}, b)
	b.derive(e)
}

func (b *bench) derive(entities ...*record.Entity) {
	for _, e := range entities {
		b.deriver.Derive(e)
	}
	b.commit++
}

func (b *bench) field(e *record.Entity, name string) *model.Field {
	field, ok := e.Object.Field(name)
	if !ok {
		b.t.Fatalf("there is no field %s", name)
	}
	return field
}

func (b *bench) expectWinner(e *record.Entity, field, value string, why record.Verdict) {
	b.t.Helper()
	expect(b.t, e.Master.Value(field), value)
	expect(b.t, b.deriver.Lineage(e, &e.Master)[b.field(e, field).Index][0].Verdict, why)
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestSurvivorshipTakesTheStewardThenRankThenTheLastChange(t *testing.T) {
	b := newBench(t)
	e := b.entity("claims", lastName, "Ames")
	b.expectWinner(e, lastName, "Ames", record.OnlyValue)
	b.send(e, "web", lastName, "Bell")
	b.expectWinner(e, lastName, "Bell", record.ChangedLast)
	b.send(e, "crm", lastName, "Cole")
	b.send(e, "claims", lastName, "Dunn")
	b.expectWinner(e, lastName, "Cole", record.BestRank)
	b.correct(e, lastName, "Eng")
	b.expectWinner(e, lastName, "Eng", record.Corrected)
	expect(t, e.Withdraw(&e.Master, b.field(e, lastName), b.commit), true)
	b.send(e, "crm", lastName, "")
	b.expectWinner(e, lastName, "Dunn", record.ChangedLast)
}

func TestARecordIsDeletedOnlyWhenEverySourceSaysSo(t *testing.T) {
	b := newBench(t)
	e := b.entity("crm", lastName, "Ames", model.RecordState, model.Deleted)
	b.send(e, "claims", lastName, "Bell")
	expect(t, []string{e.Master.State(), e.Master.Value(lastName)}, []string{model.Valid, "Bell"})
	b.send(e, "claims", model.RecordState, model.Deleted)
	expect(t, e.Master.State(), model.Deleted)
}

func TestADirectorysRecordJoinsTheHubWithAnotherSource(t *testing.T) {
	b := newBench(t)
	e := b.entity("npi", lastName, "Ames")
	expect(t, e.InHub(), false)
	b.send(e, "crm")
	expect(t, e.Master.Value(lastName), "Ames")
}

func TestASplitReversesAMerge(t *testing.T) {
	b := newBench(t)
	winner := b.entity("crm", lastName, "Ames")
	loser := b.entity("claims", lastName, "Bell", gender, "F")
	b.addAddress(winner, "crm", "1 Elm Street")
	b.addAddress(loser, "claims", "1 ELM STREET")
	b.addAddress(loser, "claims", "2 Oak Street")
	var wasWinner, wasLoser record.Entity
	wasWinner.CopyFrom(winner)
	wasLoser.CopyFrom(loser)

	winner.Absorb(loser)
	b.derive(winner, loser)
	expect(t, []string{winner.Master.Value(gender), loser.Master.State()}, []string{"F", model.MergedInto})
	expect(t, len(winner.Children), 2)

	winner.Split(loser, func(c *record.Contribution) bool { return c.Former == loser.VID })
	b.derive(winner, loser)
	expect(t, record.Diff(&wasWinner, winner), nil)
	expect(t, record.Diff(&wasLoser, loser), nil)
}

func TestAValueThatChangesBackIsNoChange(t *testing.T) {
	b := newBench(t)
	before := b.entity("crm", lastName, "Ames")
	for value, changes := range map[string]bool{"Ames": false, "Cole": true} {
		var after record.Entity
		after.CopyFrom(before)
		after.Sources[0].Set(b.field(before, lastName).Index, "Bell", b.commit)
		after.Sources[0].Set(b.field(before, lastName).Index, value, b.commit)
		expect(t, b.deriver.Update(before, &after, record.Stamp{Delta: b.commit}), changes)
		expect(t, after.Master.Delta == b.commit, changes)
	}
}

func TestAnOptOutStandsAndEndsWhateverItsRankOrKey(t *testing.T) {
	b := newBench(t)
	e := b.entity("claims", model.OptOut, model.Yes)
	b.send(e, "crm", model.OptOut, model.No)
	b.correct(e, model.OptOut, model.No)
	b.expectWinner(e, model.OptOut, model.Yes, record.OptOutWins)

	e = b.entity("claims", model.OptOut, model.Yes)
	e.Sources[0].KeyStatus = model.Inactive
	b.derive(e)
	expect(t, e.Protection(), record.Withhold)
	b.send(e, "claims", model.OptOut, model.No)
	expect(t, e.Protection(), 0)
}

func TestEachReaderSeesWhatItsPrivacyAllows(t *testing.T) {
	b := newBench(t)
	e := b.entity("crm", lastName, "Quixotte", gender, "F")
	e.Sources[0].Key.Value = "zquixotte"
	seen := func(privacy record.Privacy) []string {
		shown := e.Concealed(privacy)
		if shown == nil {
			return nil
		}
		source := shown.Sources[0]
		name := source.Values[b.field(e, lastName).Index]
		return []string{shown.Master.Value(lastName), name, source.Key.Value, shown.Master.Value(gender)}
	}
	whole := []string{"Quixotte", "Quixotte", "zquixotte", "F"}
	e.Inherited = record.Mask
	b.derive(e)
	expect(t, seen(record.MaskOptOuts), []string{record.MaskText, record.MaskText, record.MaskText, "F"})
	expect(t, seen(record.HideOptOuts), whole)
	e.Inherited = record.Withhold
	b.derive(e)
	expect(t, seen(record.HideOptOuts), nil)
	expect(t, seen(record.ShowAll), whole)
}

func TestANoticeStaysOutOfTheHubUntilItsKeyTakesIt(t *testing.T) {
	b := newBench(t)
	rejected := b.entity("crm", lastName, "Ames", model.OptOut, model.Yes)
	notice := rejected.Notice(&rejected.Sources[0])
	b.derive(notice)
	expect(t, notice.InHub(), false)
	expect(t, notice.Protection(), record.Withhold)

	e := b.entity("crm", lastName, "Ames")
	e.TakeNotice(notice)
	b.derive(e, notice)
	expect(t, []record.Protection{e.Protection(), notice.Protection()}, []record.Protection{record.Withhold, 0})
	expect(t, len(notice.Sources), 0)
}
