package match_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/match"
)

// originals returns the first row of each person of a population.
func originals(rows []string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return !strings.Contains(row, "-0,") })
}

// withCell returns a row with one value replaced. The key is cell 0.
func withCell(row string, cell int, value string) string {
	cells := strings.Split(row, ",")
	cells[cell] = value
	return strings.Join(cells, ",")
}

// asStored turns a population's first rows into the hub's, each its own record.
func asStored(rows []string) (stored []string) {
	for _, row := range originals(rows) {
		stored = append(stored, strings.Replace(row, "-0,", ",", 1))
	}
	return stored
}

func (o outcome) together(a, b string) bool {
	return o.Roots[slices.Index(o.keys, a)] == o.Roots[slices.Index(o.keys, b)]
}

func (o outcome) explain(a, b string) match.Explanation {
	return o.prepared.Explain(int32(slices.Index(o.keys, a)), int32(slices.Index(o.keys, b)))
}

// share returns a field's part of the score of two rows.
func (o outcome) share(a, b, field string) match.Score {
	shares := o.explain(a, b).Shares
	return shares[slices.IndexFunc(shares, func(s match.Share) bool { return s.Field == field })].Score
}

func load(t *testing.T, rows ...[]string) outcome {
	t.Helper()
	return newTrial(t).add(match.Incoming, slices.Concat(rows...)...).run(t, match.Options{})
}

const groupNPI = "1999999984"

func TestOnePersonsManyRowsDoNotMakeHerNameCommon(t *testing.T) {
	var hers []string
	for i := range 200 {
		hers = append(hers, fmt.Sprintf("x-%d,Ines,Moreau,,,12 Elm St Suite %d,Boston,02134", i, i))
	}
	few, many := load(t, population(1, 500), hers[:2]), load(t, population(1, 500), hers)
	if lost := few.share("x-0", "x-1", "last_name__v") - many.share("x-0", "x-1", "last_name__v"); lost > 10 {
		t.Errorf("her family name lost %d tenths of a bit", lost)
	}
	if !many.together("x-0", "x-199") {
		t.Error("her rows stayed apart")
	}
}

func TestAGroupsNPIJoinsNobodyAndAsksNothing(t *testing.T) {
	rows := population(2, 2000)
	usual := len(load(t, rows).Suspects())
	for i := 0; i < len(rows); i += 10 {
		rows[i] = withCell(rows[i], 3, groupNPI)
	}
	result := load(t, rows)
	if precision, recall := result.quality(); precision < 0.995 || recall < 0.9 || len(result.Suspects()) > 2*usual+10 {
		t.Errorf("precision %.3f, recall %.3f, %d suspects against %d", precision, recall, len(result.Suspects()), usual)
	}
}

func TestASmallLoadTeachesTheModelAGroupsNPI(t *testing.T) {
	stored := asStored(population(3, 500))
	trained := newTrial(t).add(match.Hub, stored...).prepare(t, match.Options{Train: true}).Model()
	married := []string{"a,Ines,Moreau," + groupNPI, "b,Ines,Becker," + groupNPI}
	group := append([]string{"c,Tom,Quist," + groupNPI, "d,Li,Novak," + groupNPI}, married...)
	first := newTrial(t).add(match.Incoming, group...).run(t, match.Options{Model: trained})
	if first.want(t, "", ""); !first.prepared.LearnedMore() {
		t.Fatal("the model stayed as it was")
	}
	newTrial(t).add(match.Incoming, married...).run(t, match.Options{Model: trained}).want(t, "a+b", "")
	newTrial(t).add(match.Incoming, married...).run(t, match.Options{Model: first.prepared.Model()}).want(t, "", "")
}

func TestACleanHubLearnsFromASmallLoadOfDuplicates(t *testing.T) {
	rows := population(4, 4000)
	stored := asStored(rows)
	incoming := slices.DeleteFunc(rows, func(row string) bool { return !strings.Contains(row, "3-1,") })
	trained := newTrial(t).add(match.Hub, stored...).prepare(t, match.Options{Train: true}).Model()
	result := newTrial(t).add(match.Incoming, incoming...).add(match.Hub, stored...).run(t, match.Options{Model: trained})
	if precision, recall := result.quality(); precision < 0.99 || recall < 0.92 || !result.prepared.LearnedMore() {
		t.Errorf("precision %.3f, recall %.3f", precision, recall)
	}
}

func TestOneNPIAtManyAddressesIsOneRecordAtLinearCost(t *testing.T) {
	const rows = 3000
	var hers []string
	for i := range rows {
		hers = append(hers, fmt.Sprintf("%d%s,,%d Elm St,Town%d,%d", i, ines, i+1, i, 10000+29*i))
	}
	result := load(t, hers)
	if slices.Max(result.Roots) != 0 || result.prepared.Comparisons() > 100*rows {
		t.Errorf("the last root is %d, after %d comparisons", slices.Max(result.Roots), result.prepared.Comparisons())
	}
}

func TestANameAloneNeverMergesAcrossTheCountry(t *testing.T) {
	rows := population(5, 1000)
	for i, row := range originals(rows)[:400] {
		// So many people move that a rare name elsewhere is likely one of them.
		cells := strings.Split(row, ",")
		rows = append(rows, fmt.Sprintf("%d-9,%s,%s,%s,%s", i, cells[1], cells[2], cells[3], oak))
	}
	result := load(t, rows, []string{"a,Rakesh,Menon,," + elm, "b,Rakesh,Menon,," + oak})
	if e := result.explain("a", "b"); result.together("a", "b") || e.Advice != config.Ask || e.Score < 0 {
		t.Errorf("%+v", e)
	}
}

func TestACommonFullNameSaysLessThanItsParts(t *testing.T) {
	rows := population(6, 2000)
	for i := range 30 {
		rows = append(rows, fmt.Sprintf("w%d-0,Wei,Zhang,,,%d Oak St,,%d", i, i+1, 30000+997*i))
	}
	result := load(t, rows)
	if given := result.share("w0-0", "w1-0", "first_name__v"); given > 10 {
		t.Errorf("the given name adds %d tenths of a bit", given)
	}
}

func TestNamesThatAreOftenWrongStopForbiddingAMerge(t *testing.T) {
	rows, renamed := population(7, 1000), []string{"a,Ines,Moreau,," + elm, "b,Ines,Becker,," + elm}
	if vetoes := load(t, rows, renamed).explain("a", "b").Vetoes; len(vetoes) == 0 {
		t.Error("another family name is no bar")
	}
	for i, row := range originals(rows)[:40] {
		rows = append(rows, withCell(withCell(row, 2, "Quist"), 0, fmt.Sprintf("%d-9", i)))
	}
	if vetoes := load(t, rows, renamed).explain("a", "b").Vetoes; len(vetoes) > 0 {
		t.Error(vetoes)
	}
}

// clinics invents organisations of one row each, and a second row, made by again, of some of them.
func clinics(count, twice int, again func(name, street string) (string, string)) (rows []string) {
	for i, row := range originals(population(8, count)) {
		cells := strings.Split(row, ",")
		name, street := cells[1]+" "+cells[2]+" Clinic", fmt.Sprintf("%d %s St", i+1, cells[2])
		rows = append(rows, fmt.Sprintf("%d-0,%s,,%s,,%d", i, name, street, 10000+i%90*997))
		if i < twice {
			name, street = again(name, street)
			rows = append(rows, fmt.Sprintf("%d-1,%s,,%s,,%d", i, name, street, 10000+i%90*997))
		}
	}
	return rows
}

func loadSites(t *testing.T, rows ...[]string) outcome {
	t.Helper()
	tr := &trial{matcher: compile(t, "hco", ""), header: sites}
	return tr.add(match.Incoming, slices.Concat(rows...)...).run(t, match.Options{})
}

func TestAlikeNamesInOneBuildingMergeOnlyWhereNeighboursAreRare(t *testing.T) {
	rows := clinics(1000, 400, func(name, street string) (string, string) { return name, street + " Suite 1" })
	alike := []string{"a,Kestrel Hospital,,12 Elm St,,02134", "b,Northgate Kestrel Hospital,,12 Elm St,,02134"}
	if !loadSites(t, rows, alike).together("a", "b") {
		t.Error("they stayed apart where no organisation has a neighbour")
	}
	others := originals(population(9, 1000))
	for i, row := range originals(rows) {
		rows = append(rows, withCell(withCell(row, 1, strings.Split(others[i], ",")[2]+" Group"), 0, fmt.Sprint("n", i)))
	}
	if loadSites(t, rows, alike).together("a", "b") {
		t.Error("they merged where every organisation has one")
	}
}

func TestANameInOneTownIsAMoveUnlessItIsAChains(t *testing.T) {
	moves := 0
	rows := clinics(1000, 500, func(name, street string) (string, string) {
		if moves++; moves%10 == 0 {
			street = "5 Quay Rd"
		}
		return name, street + " Suite 1"
	})
	two := []string{"a,Kestrel,,12 Elm St,,02134", "b,Kestrel,,9 Mill Rd,,02134"}
	if !loadSites(t, rows, two).together("a", "b") {
		t.Error("a move was missed")
	}
	for i := range 30 {
		rows = append(rows, fmt.Sprintf("k%d,Kestrel,,1 Oak St,,%d", i, 20000+997*i))
	}
	if loadSites(t, rows, two).together("a", "b") {
		t.Error("two branches merged")
	}
}

func TestThresholds(t *testing.T) {
	rows := []string{"a,Ines,Moreau,," + elm, "b,Ines,Moraeu,," + elm, "c,Bill,Novak,,,,Dallas",
		"d,William,Novak,,,,Dallas"}
	for settings, want := range map[string][2]string{
		"{}":                          {"a+b", "d?c"},
		"{act_from: 30, ask_from: 1}": {"", "b?a"},
		"{act_from: -6}":              {"a+b c+d", ""},
	} {
		matcher := compile(t, "hcp", "match: {hcp: {default: {learn: "+settings+"}}}")
		play(t, matcher, people, []scenario{{settings, rows, want[0], want[1]}})
	}
	prepared := load(t, rows).prepared.WithThresholds(match.Thresholds{ActFrom: 300, AskFrom: 300})
	result := must(prepared.Cluster(t.Context(), must(prepared.Score(t.Context(), 0, 1))(t)))(t)
	if result.Roots[1] != 1 {
		t.Error("other thresholds changed nothing")
	}
	for _, bad := range []string{"{act_from: 1, ask_from: 2}", "{act_from: 1000}"} {
		_, err := config.Parse("systems: {crm: {}}\nmatch: {hcp: {default: {learn: " + bad + "}}}")
		if err == nil || !strings.Contains(err.Error(), "_from") {
			t.Errorf("%s gave %v", bad, err)
		}
	}
}

func TestNamesakesAreAskedAboutOnRequest(t *testing.T) {
	rows := []string{"a,Bill,Novak,," + elm, "b,William,Novak,,,9 Oak Rd,Dallas,75201", "c,Ines,Novak,,,,Nome"}
	for settings, asked := range map[string]string{"{}": "", "{ask_namesakes: true}": "b?a"} {
		matcher := compile(t, "hcp", "match: {hcp: {default: {learn: "+settings+"}}}")
		play(t, matcher, people, []scenario{{settings, rows, "", asked}})
	}
}

func TestNamesakesOfACommonNameAreAskedAboutInALargeHub(t *testing.T) {
	var rows []string
	for i := range 11_000 {
		word := strings.Map(func(digit rune) rune { return 'a' + digit - '0' }, strconv.Itoa(i*7919))
		rows = append(rows, fmt.Sprintf("x%d,Z%s,Q%s,,,%d Elm St,Boston,02134", i, word, word, i))
	}
	for i, town := range []string{"Dallas", "Nome", "Reno", "Troy", "Waco", "Yuma"} {
		rows = append(rows, fmt.Sprintf("n%d,Bill,Novak,,,9 %s Rd,%s,%d5201", i, town, town, i+1))
	}
	for settings, want := range map[string]bool{"{}": false, "{ask_namesakes: true}": true} {
		tr := newTrial(t)
		tr.matcher = compile(t, "hcp", "match: {hcp: {default: {learn: "+settings+"}}}")
		asked := tr.add(match.Incoming, rows...).run(t, match.Options{}).asked()
		if got := strings.Contains(asked, "n1?n0"); got != want {
			t.Errorf("with %s, the namesakes were asked about: %v", settings, got)
		}
	}
}

func TestRematchingJoinsStoredRecords(t *testing.T) {
	trained, stored := load(t, []string{"x,Li,Novak"}).prepared.Model(), []string{"2" + ines, "1" + inesUnknown}
	options := match.Options{Rematch: true, Model: trained}
	bridged := newTrial(t).add(match.Incoming, "a"+inesAtElm).add(match.Hub, stored...).run(t, options)
	if bridged.want(t, "1+2+a", ""); bridged.Roots[0] != 2 || bridged.Rematched() {
		t.Errorf("roots %v", bridged.Roots)
	}
	twice := func() *trial { return newTrial(t).add(match.Hub, "1"+ines).add(match.Hub, "2"+inesAtElm) }
	twice().run(t, options).want(t, "", "")
	twice().run(t, match.Options{Rematch: true}).want(t, "1+2", "")
	twice().run(t, match.Options{Rematch: true, Apart: [][2]int64{{1, 2}}}).want(t, "", "")
	changed := twice()
	changed.chunks[1].Changed = true
	changed.run(t, options).want(t, "1+2", "")
}

func TestExplainingFollowsTheClusters(t *testing.T) {
	replay := func(rows ...string) match.Explanation {
		result := newTrial(t).add(match.Hub, rows...).run(t, match.Options{Mode: match.Replay, Model: &match.Model{}})
		return result.Explain([]int32{0}, []int32{1})
	}
	if e := replay("1.a"+ines, "1.b"+inesUnknown, "1.c"+inesAtElm, "1"+inesAtElm); e.Advice != config.Act ||
		e.Reason == "" {
		t.Errorf("linked by a third row: %+v", e)
	}
	if e := replay("1,J,Moreau,,"+elm, "2,John,Moreau,,"+elm, "3,Julia,Moreau,,"+elm); e.Advice != config.Ask ||
		e.Reason == "" {
		t.Errorf("torn between two: %+v", e)
	}
}

func TestEachStageEndsWhenCancelled(t *testing.T) {
	tr := newTrial(t).add(match.Incoming, population(1, 300)...)
	prepared := tr.prepare(t, match.Options{Train: true})
	pairs := must(prepared.Score(t.Context(), 0, 1))(t)
	input := tr.matcher.NewInput()
	if err := input.Add(t.Context(), tr.chunks[0]); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, preparing := input.Prepare(ctx, match.Options{Train: true})
	_, scoring := prepared.Score(ctx, 0, 1)
	_, clustering := prepared.Cluster(ctx, pairs)
	for _, err := range []error{preparing, scoring, clustering} {
		if !errors.Is(err, context.Canceled) {
			t.Error(err)
		}
	}
}

func TestAModelOfAnEarlierFormatIsOutdated(t *testing.T) {
	if _, err := match.DecodeModel([]byte{2, 0, 0}); !errors.Is(err, match.ErrOutdated) {
		t.Error(err)
	}
}

// BenchmarkOneRecord matches one row, and the few stored ones that share a block with it, under a large hub's model.
func BenchmarkOneRecord(b *testing.B) {
	rows := population(1, 100_000)
	tr := &trial{matcher: compile(b, "hcp", ""), header: people}
	trained := tr.add(match.Incoming, rows...).prepare(b, match.Options{Train: true}).Model()
	one := (&trial{matcher: tr.matcher, header: people}).add(match.Incoming, rows[0]).
		add(match.Hub, asStored(rows[:60])...)
	for b.Loop() {
		one.run(b, match.Options{Model: trained})
	}
}
