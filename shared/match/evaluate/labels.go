package evaluate

import (
	"errors"
	"fmt"
	"io"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/format/feed"
	"github.com/tributary-mdm/tributary/shared/match/suspect"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// The values of Report.Labels.
const (
	fromFile      = "file"
	fromDecisions = "decisions"
)

// Labels say which keys belong together. They come from ReadLabels or Decided.
type Labels interface {
	name() string
	// keys returns a new set of the labelled keys.
	keys() map[record.Key]bool
	// truthOf returns what is known of some of them.
	truthOf(keys []foundKey) truth
	// noneFound is the error for labels of which the hub has no key.
	noneFound(missing []string) error
}

// fileLabels gives keys of the same person or organisation the same label.
type fileLabels map[record.Key]string

// ReadLabels reads a file with the columns key and label. A row with a blank label is left out.
func ReadLabels(name string, file io.Reader) (Labels, error) {
	batch, err := feed.ReadAll(name, file, feed.Options{Required: []string{"key", "label"}})
	if err != nil {
		return nil, problem.Mark(problem.Usage, err)
	}
	labels := make(fileLabels, batch.Rows)
	keys, values := batch.Text("key"), batch.Text("label")
	for row := range batch.Rows {
		label := feed.Trim(values.At(row))
		if label == "" {
			continue
		}
		key, err := record.ParseKey(feed.Trim(keys.At(row)))
		if earlier, seen := labels[key]; seen && earlier != label {
			err = fmt.Errorf("%s has the label %s in an earlier row", feed.Excerpt(key.String()), feed.Excerpt(earlier))
		}
		if err != nil {
			return nil, problem.Usagef("%s, row %d below the header: %w", name, row+1, err)
		}
		labels[key] = label
	}
	if len(labels) == 0 {
		return nil, problem.Usagef("%s has no row with a label", name)
	}
	return labels, nil
}

func (fileLabels) name() string { return fromFile }

func (l fileLabels) keys() map[record.Key]bool {
	keys := make(map[record.Key]bool, len(l))
	for key := range l {
		keys[key] = true
	}
	return keys
}

func (l fileLabels) truthOf(keys []foundKey) truth {
	numbers := map[string]int64{}
	groups := make(groupTruth, len(keys))
	for i, key := range keys {
		label := l[key.Key]
		if _, seen := numbers[label]; !seen {
			numbers[label] = int64(len(numbers))
		}
		groups[i] = numbers[label]
	}
	return groups
}

func (fileLabels) noneFound(missing []string) error {
	return problem.Usagef("no live record has any of the labelled keys, such as %.80q: "+
		"write each as its record shows it, such as crm:HCP:17", missing[0])
}

// decidedLabels say of some pairs of keys whether they belong together, and nothing of the others.
type decidedLabels []suspect.Label

// Decided returns the labels that stewards have given by merging, accepting, rejecting and unmerging.
func Decided(decisions suspect.Decisions) Labels { return decidedLabels(decisions.Labels()) }

func (decidedLabels) name() string { return fromDecisions }

func (l decidedLabels) keys() map[record.Key]bool {
	keys := map[record.Key]bool{}
	for _, label := range l {
		keys[label.Keys[0].Key] = true
		keys[label.Keys[1].Key] = true
	}
	return keys
}

func (l decidedLabels) truthOf(keys []foundKey) truth {
	positions := map[record.Key]int{}
	for i, key := range keys {
		positions[key.Key] = i
	}
	var pairs pairTruth
	for _, label := range l {
		a, hasA := positions[label.Keys[0].Key]
		b, hasB := positions[label.Keys[1].Key]
		if hasA && hasB && a != b {
			pairs = append(pairs, labelledPair{a, b, label.Same})
		}
	}
	return pairs
}

func (decidedLabels) noneFound([]string) error {
	return problem.Mark(problem.Usage, errors.New("stewards have not yet decided on any live records: "+
		"give a file with the columns key and label, or decide some suspects"))
}
