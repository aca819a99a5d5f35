package dataquality

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/tributary-mdm/tributary/shared/base/parallel"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// Meter measures one hub. It keeps each range's counts, so that after a change it reads only the ranges that changed.
// The zero value is ready. It is safe for concurrent use.
type Meter struct {
	mu sync.Mutex
	// tallies is by rangeKey, and last is made of them.
	tallies map[string]*tally
	last    *measurement
}

// measurement is the counts of all of a snapshot's ranges. It is never changed.
type measurement struct {
	keys    []string
	tallies []*tally
	// sharers has, for each entity object, the records whose NPI another has too, in order of NPI.
	sharers map[string][]npiHolder
}

// Measure returns the hub's figures, and notes them in its history.
// For a desk that conceals anyone, they leave out everyone who is withheld or masked.
func (m *Meter) Measure(ctx context.Context, desk steward.Desk) (Report, error) {
	s, measured, err := m.measure(ctx, desk)
	if err != nil {
		return Report{}, err
	}
	backlog, err := backlogOf(ctx, s)
	if err != nil {
		return Report{}, err
	}
	if err := note(ctx, desk.Ports, measured.report(s, true, backlog), measured.report(s, false, backlog)); err != nil {
		// The figures are right all the same.
		slog.Warn("the data quality figures were not added to their history", "error", err)
	}
	return measured.report(s, seesAll(desk), backlog), nil
}

func seesAll(desk steward.Desk) bool { return desk.Privacy == record.ShowAll }

// measure returns the current snapshot with nothing concealed, so its callers must leave out protected rows.
func (m *Meter) measure(ctx context.Context, desk steward.Desk) (*master.Snapshot, *measurement, error) {
	// This refuses a reader while it is not settled who is protected.
	if _, err := desk.Visible(ctx); err != nil {
		return nil, nil, err
	}
	// A pass over every record would push what lookups need out of the cache.
	ports := desk.Ports
	ports.Cache = nil
	s, err := ports.Current(ctx, desk.Config)
	if err != nil {
		return nil, nil, err
	}
	ranges := s.AllRanges()
	fields := describeFields(s.Model)
	keys := make([]string, len(ranges))
	for i, r := range ranges {
		keys[i] = rangeKey(r, fields)
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.last != nil && slices.Equal(m.last.keys, keys) {
		return s, m.last, nil
	}
	tallies, err := m.talliesOf(ctx, s, keys)
	if err != nil {
		return nil, nil, err
	}
	holders := map[string][]npiHolder{}
	for i, t := range tallies {
		holders[ranges[i].Object] = append(holders[ranges[i].Object], t.npis...)
	}
	for object, all := range holders {
		slices.SortFunc(all, func(a, b npiHolder) int {
			return cmp.Or(cmp.Compare(a.npi, b.npi), cmp.Compare(a.vid, b.vid))
		})
		holders[object] = sharing(all)
	}
	m.last = &measurement{keys, tallies, holders}
	return s, m.last, nil
}

// talliesOf counts the ranges that have not been counted. If it runs out of time, the next call goes on from there.
func (m *Meter) talliesOf(ctx context.Context, s *master.Snapshot, keys []string) ([]*tally, error) {
	ranges := s.AllRanges()
	tallies := make([]*tally, len(ranges))
	for i, key := range keys {
		tallies[i] = m.tallies[key]
	}
	err := parallel.Each(ctx, len(ranges), func(ctx context.Context, i int) error {
		if tallies[i] != nil {
			return nil
		}
		chunk, err := s.Read(ctx, ranges[i], everything)
		if err == nil {
			tallies[i] = tallyOf(chunk)
		}
		return err
	})
	m.tallies = map[string]*tally{}
	for i, key := range keys {
		m.tallies[key] = tallies[i]
	}
	return tallies, err
}

// rangeKey changes whenever a range's counts could: its files never change.
func rangeKey(r master.Range, fields string) string {
	key := []string{r.Object, fmt.Sprint(r.From), fields}
	for _, part := range r.Parts {
		for _, file := range part.Files {
			key = append(key, file.Key+file.Checksum)
		}
	}
	slices.Sort(key)
	return strings.Join(key, " ")
}

func describeFields(m *model.Model) string {
	var text strings.Builder
	for _, object := range m.Objects {
		for _, field := range measuredFields(object) {
			fmt.Fprintln(&text, object.Name, field.Name, field.Type)
		}
	}
	return text.String()
}

// sharing returns those of some holders, which are in order of NPI, whose NPI another has too.
func sharing(holders []npiHolder) (shared []npiHolder) {
	for i, h := range holders {
		if i > 0 && holders[i-1].npi == h.npi || i+1 < len(holders) && holders[i+1].npi == h.npi {
			shared = append(shared, h)
		}
	}
	return shared
}

// sharersOf leaves out, with a protected record, one that shares an NPI with no other.
func (m *measurement) sharersOf(object string, withProtected bool) []npiHolder {
	if withProtected {
		return m.sharers[object]
	}
	return sharing(slices.DeleteFunc(slices.Clone(m.sharers[object]), func(h npiHolder) bool { return h.protected }))
}

func (m *measurement) report(s *master.Snapshot, withProtected bool, backlog Backlog) Report {
	report := Report{Revision: s.Commit, Objects: map[string]*Object{}, Backlog: backlog}
	for _, t := range m.tallies {
		for _, part := range t.parts(withProtected) {
			for name, counted := range part {
				report.add(name, counted)
			}
		}
	}
	for name, object := range report.Objects {
		object.Duplicates.SharedNPI = int64(len(m.sharersOf(name, withProtected)))
	}
	return report
}

func backlogOf(ctx context.Context, s *master.Snapshot) (Backlog, error) {
	queue, err := suspect.Load(ctx, s)
	if err != nil {
		return Backlog{}, err
	}
	matches := len(queue.Pairs())
	return Backlog{Matches: int64(matches), Splits: int64(len(queue.Tasks()) - matches)}, nil
}
