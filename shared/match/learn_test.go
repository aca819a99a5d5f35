package match_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tributary-mdm/tributary/shared/match"
)

// population invents people who share practices, some of them relatives, and
// faulty copies of them. Each key is the person's number, a dash and the copy's.
func population(seed uint64, count int) []string {
	r := rand.New(rand.NewPCG(seed, 1))
	word := func(among int) string {
		syllables := strings.Fields("ka lo mi ren sto vu dal per gin ho bek tra nu wes jor fa")
		n := 4096 + int(float64(among)*r.Float64()*r.Float64())*7919
		return syllables[n%16] + syllables[n/16%16] + syllables[n/256%16] + syllables[n/4096%16]
	}
	practices := make([][]string, count/4+1)
	for i := range practices {
		town := r.IntN(60)
		practices[i] = []string{fmt.Sprint(2e9 + r.Int64N(7e9)), fmt.Sprint(1+r.IntN(900), " ", word(500), " St"),
			fmt.Sprint("Town ", town), fmt.Sprint(10000 + 137*town)}
	}
	var rows, person []string
	for i := range count {
		relative := person
		person = append([]string{word(600), word(8000), fmt.Sprint(1e9 + r.Int64N(1e9))},
			practices[r.IntN(len(practices))]...)
		if relative != nil && relative[0] != person[0] && r.IntN(20) == 0 {
			person[1] = relative[1]
			copy(person[3:], relative[3:])
		}
		for n := 0; n == 0 || r.IntN(3) == 0; n++ {
			rows = append(rows, fmt.Sprintf("%d-%d,%s", i, n, strings.Join(faulty(r, person, practices), ",")))
		}
	}
	return rows
}

func faulty(r *rand.Rand, person []string, practices [][]string) []string {
	row := slices.Clone(person)
	if r.IntN(20) == 0 {
		copy(row[3:], practices[r.IntN(len(practices))])
	}
	for i, value := range row {
		switch at := r.IntN(len(value)); {
		case i == 2 && r.IntN(2) == 0, i > 2 && r.IntN(10) == 0:
			row[i] = ""
		case i != 2 && r.IntN(16) == 0:
			row[i] = value[:at] + value[at+1:]
		}
	}
	return row
}

// quality returns pairwise precision and recall.
func (o outcome) quality() (precision, recall float64) {
	var right, found, wanted float64
	both, clusters, persons := map[string]float64{}, map[int32]float64{}, map[string]float64{}
	for row, root := range o.Roots {
		person, _, _ := strings.Cut(o.keys[row], "-")
		key := fmt.Sprint(person, " ", root)
		right, found, wanted = right+both[key], found+clusters[root], wanted+persons[person]
		both[key]++
		clusters[root]++
		persons[person]++
	}
	return right / found, right / wanted
}

func TestLearningBeatsTheAssumptions(t *testing.T) {
	tr := newTrial(t).add(match.Incoming, population(1, 3000)...)
	precision, recall := tr.run(t, match.Options{}).quality()
	_, assumedRecall := tr.run(t, match.Options{Model: &match.Model{}}).quality()
	if precision < 0.99 || recall < 0.95 || recall < assumedRecall+0.01 {
		t.Errorf("precision %.3f, recall %.3f against %.3f untrained", precision, recall, assumedRecall)
	}
}

func TestAFileWithoutDuplicatesTeachesNoMerging(t *testing.T) {
	rows := slices.DeleteFunc(population(2, 4000), func(row string) bool { return !strings.Contains(row, "-0,") })
	if merged := newTrial(t).add(match.Incoming, rows...).run(t, match.Options{}).merged(); merged != "" {
		t.Error(merged)
	}
}

func TestNicknamesAreLearnedFromSharedNPIs(t *testing.T) {
	rows := population(3, 1000)
	for i, name := range []string{"Adeyemi", "Bankole", "Fashola"} {
		rows = append(rows, fmt.Sprintf("x%d-0,Oluwaseun,%s,15550123%d0", i, name, i),
			fmt.Sprintf("x%d-1,Shay,%s,15550123%d0", i, name, i))
	}
	rows = append(rows, "y-0,Oluwaseun,Okoro,,"+elm, "y-1,Shay,Okoro,,"+elm)
	if merged := newTrial(t).add(match.Incoming, rows...).run(t, match.Options{}).
		merged(); !strings.HasSuffix(merged, "y-0+y-1") {
		t.Error("the two Okoros stayed apart")
	}
}

func TestOrderChunksAndShardsDoNotMatter(t *testing.T) {
	matcher := compile(t, "hcp", "")
	rapid.Check(t, func(rt *rapid.T) {
		rows := population(rapid.Uint64().Draw(rt, "seed"), rapid.IntRange(2, 60).Draw(rt, "people"))
		first := (&trial{matcher: matcher, header: people}).add(match.Incoming, rows...).run(t, match.Options{})

		tr := &trial{matcher: matcher, header: people}
		for chunk := range slices.Chunk(rapid.Permutation(rows).Draw(rt, "order"), rapid.IntRange(5, 50).Draw(rt, "chunk")) {
			tr.add(match.Incoming, chunk...)
		}
		if got := tr.runInShards(t, rapid.IntRange(1, 5).Draw(rt, "shards")); got.merged() != first.merged() ||
			len(got.Suspects()) != len(first.Suspects()) {
			rt.Fatalf("%q, asking %q, became %q, asking %q", first.merged(), first.asked(), got.merged(), got.asked())
		}
	})
}

func (tr *trial) encode(t *testing.T) []byte {
	t.Helper()
	var buffer bytes.Buffer
	if err := tr.prepare(t, match.Options{Train: true}).Encode(&buffer); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

// runInShards passes everything between the steps in its encoded form.
func (tr *trial) runInShards(t *testing.T, shards int) outcome {
	t.Helper()
	prepared := must(tr.matcher.DecodePrepared(bytes.NewReader(tr.encode(t))))(t)
	var all []*match.Pairs
	for shard := range shards {
		pairs := must(prepared.Score(t.Context(), shard, shards))(t)
		all = append(all, must(match.DecodePairs(bytes.NewReader(must(pairs.MarshalBinary())(t))))(t))
	}
	return outcome{must(prepared.Cluster(t.Context(), all...))(t), prepared, tr.keys}
}

func TestATrainedRunIsReproducibleAndExplained(t *testing.T) {
	rows := population(4, 3000)
	first := newTrial(t).add(match.Incoming, rows...).run(t, match.Options{})
	slices.Reverse(rows)
	second := newTrial(t).add(match.Incoming, rows...).runInShards(t, 16)
	if first.merged() != second.merged() {
		t.Error("reversing the rows and using 16 shards changed the clusters")
	}
	for row, root := range second.Roots {
		at := int32(row)
		for link, ok := second.Link(at); ok; link, ok = second.Link(at) {
			total := match.Score(0)
			for _, share := range second.ExplainLink(link) {
				total += share.Score
			}
			if at = link.Other; total != link.Score || !slices.Contains(second.Marks(link), match.Matched) {
				t.Fatalf("%+v has shares of %d and marks %v", link, total, second.Marks(link))
			}
		}
		if at != root {
			t.Fatalf("the links of row %d lead to %d, not %d", row, at, root)
		}
	}
}

func TestASmallLoadNeedsOnlyTheRowsThatShareAKey(t *testing.T) {
	var stored, incoming []string
	for _, row := range population(5, 3000) {
		if key, values, _ := strings.Cut(row, ","); strings.HasSuffix(key, "-0") {
			stored = append(stored, strings.TrimSuffix(key, "-0")+","+values)
		} else if strings.HasSuffix(key, "7-1") && len(incoming) < 90 {
			incoming = append(incoming, row)
		}
	}
	whole := newTrial(t).add(match.Hub, stored...)
	trained := must(match.DecodeModel(must(whole.prepare(t,
		match.Options{Train: true, Entities: len(stored)}).Model().MarshalBinary())(t)))(t)
	matcher := whole.matcher
	if matcher.Outdates(trained, len(stored), len(incoming)) || !trained.Suits("US", len(stored)+len(incoming)) ||
		trained.Suits("US", 2*len(stored)) ||
		!matcher.Outdates(trained, len(stored), len(stored)) ||
		!compile(t, "hcp", twoRules).Outdates(trained, len(stored), 1) {
		t.Error("only a large load or new settings should train")
	}
	near := sharingAKey(matcher, trained, stored, incoming)
	small := newTrial(t).add(match.Incoming, incoming...).add(match.Hub, near...).run(t, match.Options{Model: trained})
	if small.merged() != whole.add(match.Incoming, incoming...).run(t, match.Options{Model: trained}).merged() {
		t.Error("leaving out the other rows changed the clusters")
	}
	if precision, recall := small.quality(); precision < 0.99 || recall < 0.9 || len(near) > len(stored)/2 {
		t.Errorf("precision %.3f, recall %.3f, from %d of %d rows", precision, recall, len(near), len(stored))
	}
}

func sharingAKey(matcher *match.Matcher, trained *match.Model, stored, incoming []string) (near []string) {
	wanted := map[string]bool{}
	for key := range slices.Chunk(matcher.BlockKeys(trained, rowsOf(match.Incoming, people, incoming...)).Data, 4) {
		wanted[string(key)] = true
	}
	keys := matcher.BlockKeys(trained, rowsOf(match.Hub, people, stored...))
	for i, row := range stored {
		if slices.ContainsFunc(slices.Collect(slices.Chunk([]byte(keys.At(i)), 4)),
			func(key []byte) bool { return wanted[string(key)] }) {
			near = append(near, row)
		}
	}
	return near
}

func TestSignatureFollowsTheKeys(t *testing.T) {
	rows := population(6, 2500)
	tr := newTrial(t).add(match.Incoming, rows[:2500]...)
	first := tr.prepare(t, match.Options{Train: true}).Model()
	again := tr.add(match.Incoming, rows[2500:]...).prepare(t, match.Options{Train: true, Model: first}).Model()
	few := newTrial(t).add(match.Incoming, rows[:3]...).prepare(t, match.Options{Train: true}).Model()
	sign := tr.matcher.Signature
	if sign(first) != sign(again) || sign(few) != sign(nil) {
		t.Error("training again changed the signature")
	}
	if sign(nil) == compile(t, "hcp", twoRules).Signature(nil) ||
		sign(nil) == compile(t, "hcp", "nicknames: {Ines: [Nessa]}").Signature(nil) {
		t.Error("other settings kept the signature")
	}
}

func BenchmarkMatch(b *testing.B) {
	tr := (&trial{matcher: compile(b, "hcp", ""), header: people}).add(match.Incoming, population(1, 100_000)...)
	for b.Loop() {
		tr.run(b, match.Options{})
	}
	b.ReportMetric(float64(b.N*len(tr.keys))/b.Elapsed().Seconds(), "rows/s")
}

func TestSingleRowsAddUpBeforeASmallHubTrains(t *testing.T) {
	rows := population(5, 100)
	whole := newTrial(t).add(match.Incoming, rows...)
	trained := whole.prepare(t, match.Options{Train: true, Entities: 640}).Model()
	for hub, want := range map[int]bool{32: true, 640: false, 655: false, 665: true} {
		if got := whole.matcher.Outdates(trained, hub, 1); got != want || !whole.matcher.Outdates(trained, hub, 2) {
			t.Errorf("one row into a hub of %d trains: %t, want %t, and two rows always do", hub, got, want)
		}
	}
}
