package source

import (
	"context"
	"slices"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
)

// A row's parent may be a key of another part, which alone knows what becomes of it. So each part asks the others
// about their keys once they are resolved, and has the answers before it counts its rows.

var (
	askedParents    = job.Exchange[*keyTable]{Name: "source/asked-parents", Codec: linkage.Wire[keyTable]()}
	answeredParents = job.Exchange[*keyTable]{Name: "source/answered-parents", Codec: linkage.Wire[keyTable]()}
)

func (l *load) namesParents() bool {
	return slices.ContainsFunc(l.entries, func(e entry) bool { return e.Parent != nil })
}

func (l *load) asksAboutParents() bool { return l.parts > 1 && l.namesParents() }

// askAboutParents sends other parts those of their keys that a part has. Each one's digest is its number there.
func (l *load) askAboutParents(ctx context.Context, number int, t *keyTable, found bounds) error {
	if !l.asksAboutParents() {
		return nil
	}
	byPart := make([]*keyTable, l.parts)
	for to := range byPart {
		byPart[to] = &keyTable{Values: &column.Text{}}
	}
	for key, space := range t.Spaces {
		if to := found.partOf(bound{int(space), t.Values.At(key)}); to != number && !t.has(key, missingFromFeed) {
			byPart[to].addRowless(int(space), t.Values.At(key), 0, 0)
			byPart[to].Digests[byPart[to].len()-1] = int64(key)
		}
	}
	return askedParents.SendEach(ctx, l.steps, number, l.parts, func(to int) *keyTable { return byPart[to] })
}

// answerAboutParents tells each part the state of those of the keys that it asked about which this one has.
func (l *load) answerAboutParents(ctx context.Context, number int, t *keyTable) error {
	if !l.asksAboutParents() {
		return nil
	}
	numbers := column.NewDictionary(t.len())
	for key, space := range t.Spaces {
		// The entries that are no keys come last.
		if t.has(key, missingFromFeed|departed) {
			break
		}
		numbers.Add(int(space), t.Values.At(key))
	}
	asked, err := askedParents.All(ctx, l.steps, l.parts, number)
	if err != nil {
		return err
	}
	return answeredParents.SendEach(ctx, l.steps, number, l.parts, func(to int) *keyTable {
		answers := &keyTable{Values: &column.Text{}}
		for i, space := range asked[to].Spaces {
			if key := numbers.Find(int(space), asked[to].Values.At(i)); key != column.Absent {
				answers.addRowless(int(space), "", t.VIDs[key], keyFlag(t.Flags[key]))
				answers.Digests[answers.len()-1] = asked[to].Digests[i]
			}
		}
		return answers
	})
}

// learnAboutParents takes in the answers.
func (l *load) learnAboutParents(ctx context.Context, number int, t *keyTable) error {
	if !l.asksAboutParents() {
		return nil
	}
	return answeredParents.Receive(ctx, l.steps, l.parts, number, func(answers *keyTable) error {
		for i, key := range answers.Digests {
			t.setRecord(int(key), answers.VIDs[i], keyFlag(answers.Flags[i])&(inHub|hasOwnRow|waiting))
		}
		return nil
	})
}
