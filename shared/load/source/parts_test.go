package source_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
	"github.com/tributary-mdm/tributary/shared/testkit/generate"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

const (
	allLogs       = "logs: {match: [hcp, hco, address], data_groups: [hcp, hco]}, "
	deduplication = "maintenance:\n  merge: {object: hcp, action: merge, logs: {match: [hcp]}}\n" +
		"  review: {object: hcp, action: review}\n"
)

// twins are two hubs that get the same work. One does it whole and in memory, and the other in parts and through files.
type twins struct{ whole, divided hub }

func newTwins(t *testing.T, parts int, sources ...string) twins {
	var both [2]hub
	for i := range both {
		both[i] = hub{hubtest.New(t, settings(sources...)+deduplication), t}
		both[i].Now = func() time.Time { return time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC) }
	}
	both[1].Memory = 0
	both[1].MinShards = parts
	return twins{both[0], both[1]}
}

// run wants a job to leave the same in both hubs, and returns it.
func (w twins) run(name string, contents ...string) *job.Job {
	w.whole.t.Helper()
	var left [2][]string
	var j *job.Job
	for i, h := range []hub{w.whole, w.divided} {
		h.put(name, contents...)
		j = h.Try(job.Request{Subscription: name})
		left[i] = slices.Concat(h.report(j), h.everything())
	}
	for i := range max(len(left[0]), len(left[1])) {
		whole, divided := append(left[0], "the end")[i], append(left[1], "the end")[i]
		if whole != divided {
			w.whole.t.Fatalf("job %d, line %d: one part gives\n%s\nand several give\n%s", j.ID, i, whole, divided)
		}
	}
	if j.Status == job.Failed {
		w.whole.t.Fatal(j.Error)
	}
	return j
}

var searchTime = regexp.MustCompile(`"\d+\.\d{3}"`)

// report gives a job's counts, and the lines of its logs.
func (h hub) report(j *job.Job) []string {
	lines := []string{fmt.Sprint(j.Status, j.Error, j.Rows, j.Objects, j.Matches, j.Warnings), fmt.Sprint(j.DataGroups)}
	outputs := h.Outputs(j)
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		timeless := searchTime.ReplaceAllString(outputs[name], "")
		lines = slices.AppendSeq(append(lines, name), strings.Lines(timeless))
	}
	return lines
}

// everything gives all that is stored: each ID and value, the open tasks and what the scorer has learned.
func (h hub) everything() []string {
	ctx, head := h.t.Context(), h.Head()
	lines := []string{fmt.Sprint(head.Commit, head.NextVID)}
	for _, object := range head.Entities() {
		for _, r := range head.Ranges[object.Name] {
			chunk, err := head.Read(ctx, r, master.Whole())
			h.Must(err)
			for _, e := range chunk.Entities() {
				lines = append(lines, describeWhole(e))
			}
		}
	}
	queue, err := suspect.Load(ctx, head)
	h.Must(err)
	for task := range queue.All {
		lines = append(lines, fmt.Sprint(task))
	}
	for _, name := range slices.Sorted(maps.Keys(head.Attachments)) {
		if strings.HasPrefix(name, "scorer") {
			model, err := head.Attachment(ctx, name)
			h.Must(err)
			lines = append(lines, fmt.Sprintf("%s %x", name, sha256.Sum256(model)))
		}
	}
	return lines
}

func describeWhole(e *record.Entity) string {
	var line strings.Builder
	fmt.Fprint(&line, e.VID, e.Commit, e.MergedInto, e.Own, e.Inherited)
	for _, c := range slices.Concat(e.Sources, e.ChildSources) {
		c.Object = nil
		fmt.Fprint(&line, c)
	}
	for _, r := range append([]record.Record{e.Master}, e.Children...) {
		fmt.Fprint(&line, r.VID, r.Values)
	}
	return line.String()
}

func TestPartsMatchEachKindOfFileAsTheWholeDoes(t *testing.T) {
	kinds := []string{"payments", "group-npi", "namesakes", "many-addresses", "guests-KR", "guests-DE-whole", "street-FR"}
	for i, set := range generate.Sets() {
		if !slices.Contains(kinds, set.Name) {
			continue
		}
		t.Run(set.Name, func(t *testing.T) {
			t.Parallel()
			own := strings.ReplaceAll(person, "hcp", set.Object)
			placed := strings.ReplaceAll(address, "hcp", set.Object)
			w := newTwins(t, 2+i%3, source("crm", allLogs, own, placed), source("claims", "", own, placed))
			rows := generate.Table(set.Records(uint64(i)))
			header, rows := rows[0], rows[1:]
			few := len(rows) / 50
			first := w.run("crm", csvOf(header, rows[:len(rows)/2]))
			w.run("claims", csvOf(header, rows[len(rows)/2:len(rows)-few]))
			w.run("crm", csvOf(header, rows[len(rows)-few:]))
			if first.Matches[set.Object].Act == 0 {
				t.Error("nothing matched")
			}
		})
	}
}

func TestPartsFollowChangingFeedsAsTheWholeDoes(t *testing.T) {
	for i, options := range []string{
		"feed: full, max_missing: 100%, ", "rematch: review, " + allLogs, "dedupe: false, ", askOnName + allLogs,
		"unmatched: skip, ",
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			w := newTwins(t, 2+i%3, source("crm", "max_rejected: 100%, ", person, address, hospital, worksAt),
				source("claims", "max_rejected: 100%, "+options, person, address, hospital, worksAt),
				source("npi", "max_rejected: 100%, ", person, address))
			random := rand.New(rand.NewPCG(uint64(i), 0))
			var rows [][]string
			for row := range (generate.Feed{Seed: uint64(i), Rows: 400, Duplicates: 40}).HCPs() {
				rows = append(rows, slices.Clone(row))
			}
			header := slices.Concat(rows[0], []string{"at", "data_privacy_opt_out__v"})
			clinics := numbered("id,corporate_name__v\n", "%[1]d,Clinic %[1]d\n", 20)
			for _, name := range []string{"crm", "claims", "npi", "claims", "merge", "crm", "claims", "review"} {
				if name == "merge" || name == "review" {
					w.run(name)
					continue
				}
				w.run(name, csvOf(header, someChanged(random, rows[1:])), clinics)
			}
			w.divided.Verify()
		})
	}
}

// someChanged picks half of the rows, and gives them an employer and an opt-out. Some lose their details, some take
// another's key, and some cannot be loaded.
func someChanged(random *rand.Rand, rows [][]string) (picked [][]string) {
	for _, at := range random.Perm(len(rows))[:len(rows)/2] {
		row := append(slices.Clone(rows[at]), fmt.Sprint(random.IntN(24)), "")
		switch random.IntN(20) {
		case 0, 1:
			clear(row[4 : len(row)-2])
		case 2:
			row[0] = rows[random.IntN(len(rows))][0]
		case 3:
			row[len(row)-1] = "perhaps"
		case 4:
			row[len(row)-1] = "Y"
		}
		picked = append(picked, row)
	}
	return picked
}

// Only so many rows have pairs dismissed from a sketch, training on a sample, and two ranges.
func TestNeitherPartsNorRowOrderChangeALargerLoad(t *testing.T) {
	t.Parallel()
	header, rows := generated(t, 45_000)
	w := newTwins(t, 3, source("crm", "", person, address))
	w.whole.load("crm", header+strings.Join(rows, ""))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	w.divided.load("crm", header+strings.Join(rows, ""))
	if !slices.Equal(w.whole.everything(), w.divided.everything()) {
		t.Error("the hubs differ")
	}
}
