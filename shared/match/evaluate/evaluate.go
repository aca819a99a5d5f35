// Package evaluate measures a hub's matching against labels: how many of the
// pairs of keys that it joins belong together, and how many of those it finds.
// It changes nothing, and the labels teach the matcher nothing.
package evaluate

import (
	"cmp"
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/match/linkage"
	"github.com/tributary-mdm/tributary/shared/store/master"
)

// DefaultThresholds are the values of act_from, in bits, that are tried unless others are asked for.
var DefaultThresholds = []float64{-8, -4, -2, 0, 2, 4, 8}

// Request says what to measure.
type Request struct {
	Labels Labels
	// Linkers has the match settings of each entity object to measure.
	Linkers []*linkage.Linker
	// Thresholds are the values of act_from to try, in bits.
	Thresholds []float64
	// Mistakes is the most to list of each kind.
	Mistakes int
}

// Report is the result of an evaluation.
type Report struct {
	// Accuracy is that of the hub's records as they are. Those agree with every
	// steward's decision, so against decisions it is that of Rematched.
	Accuracy
	// Labels is "file" or "decisions".
	Labels string `json:"labels"`
	// Keys counts the labelled keys that are in live records, and Missing lists the others.
	Keys    int64    `json:"keys"`
	Missing []string `json:"missing_keys"`
	// Rematched is every source's rows matched afresh, in one load, with today's settings.
	Rematched Trial `json:"rematched"`
	// Thresholds is the same at other values of act_from.
	Thresholds []Trial `json:"thresholds"`
	// Mistakes has the wrong merges and then the missed matches, each with the worst first.
	Mistakes []Mistake `json:"mistakes"`
}

// Trial is the outcome of matching afresh.
type Trial struct {
	// ActFrom is in bits, and nil for the configured thresholds.
	ActFrom *float64 `json:"act_from,omitempty"`
	Accuracy
	// Suspects counts the pairs of records, labelled or not, that a steward would be asked about.
	Suspects int64 `json:"suspects"`
}

// Accuracy is the shares that some PairCounts give. A share of no pairs is 1.
type Accuracy struct {
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	PairCounts
}

// PairCounts counts pairs of labelled keys.
type PairCounts struct {
	// Right and Wrong pairs are in one record, and Missed ones should be.
	Right  int64 `json:"right_pairs"`
	Wrong  int64 `json:"wrong_pairs"`
	Missed int64 `json:"missed_pairs"`
}

func (a *Accuracy) add(more PairCounts) {
	a.Right += more.Right
	a.Wrong += more.Wrong
	a.Missed += more.Missed
	a.Precision = share(a.Right, a.Right+a.Wrong)
	a.Recall = share(a.Right, a.Right+a.Missed)
	a.F1 = share(2*a.Right, 2*a.Right+a.Wrong+a.Missed)
}

func share(part, whole int64) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}

// Run evaluates a snapshot. Its time is that of matching each labelled object's rows once for each threshold.
func Run(ctx context.Context, snapshot *master.Snapshot, request Request) (*Report, error) {
	report := &Report{Labels: request.Labels.name(), Missing: []string{}, Thresholds: []Trial{}}
	for _, bits := range slices.Compact(slices.Sorted(slices.Values(request.Thresholds))) {
		report.Thresholds = append(report.Thresholds, Trial{ActFrom: &bits})
	}
	missing := request.Labels.keys()
	for _, linker := range request.Linkers {
		keys, err := findKeys(ctx, snapshot, linker.Object, missing)
		if err != nil {
			return nil, err
		}
		if len(keys) == 0 {
			continue
		}
		for _, key := range keys {
			delete(missing, key.Key)
		}
		if err := report.addObject(ctx, snapshot, linker, keys, request); err != nil {
			return nil, err
		}
	}
	for key := range missing {
		report.Missing = append(report.Missing, key.String())
	}
	slices.Sort(report.Missing)
	if report.Keys == 0 {
		return nil, request.Labels.noneFound(report.Missing)
	}
	report.Mistakes = worst(report.Mistakes, request.Mistakes, func(m Mistake) (Kind, int64) { return m.Kind, m.Pairs })
	return report, nil
}

// addObject adds the counts and mistakes of one object's labelled keys.
func (r *Report) addObject(
	ctx context.Context, snapshot *master.Snapshot, linker *linkage.Linker, keys []foundKey, request Request,
) error {
	truth := request.Labels.truthOf(keys)
	rows, err := prepare(ctx, snapshot, linker, keys)
	if err != nil {
		return err
	}
	measured, err := rows.try(ctx, truth, &r.Rematched)
	if err != nil {
		return err
	}
	for i := range r.Thresholds {
		if _, err := rows.try(ctx, truth, &r.Thresholds[i]); err != nil {
			return err
		}
	}
	if r.Labels == fromFile {
		for i, key := range keys {
			measured[i] = key.VID
		}
	}
	r.Keys += int64(len(keys))
	r.add(truth.count(measured))
	size := func(s slip) (Kind, int64) { return s.kind, s.pairs }
	for _, slip := range worst(truth.slips(measured), request.Mistakes, size) {
		r.Mistakes = append(r.Mistakes, rows.explain(slip, r.Labels == fromFile))
	}
	return nil
}

// worst returns the largest few of each kind of mistake, wrong merges first.
func worst[T any](all []T, few int, size func(T) (Kind, int64)) []T {
	slices.SortStableFunc(all, func(a, b T) int {
		_, x := size(a)
		_, y := size(b)
		return cmp.Compare(y, x)
	})
	chosen := []T{}
	for _, wanted := range []Kind{WrongMerge, MissedMatch} {
		limit := len(chosen) + few
		for _, mistake := range all {
			if kind, _ := size(mistake); kind == wanted && len(chosen) < limit {
				chosen = append(chosen, mistake)
			}
		}
	}
	return chosen
}
