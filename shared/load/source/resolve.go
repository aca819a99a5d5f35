package source

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/load/reject"
	"github.com/tributary-mdm/tributary/shared/match/linkage"
)

// Resolve looks up the feed's keys in the hub, rejects the rows that cannot be
// loaded, sets aside those that have not changed, and finds what the rest will change.
func Resolve(ctx context.Context, run *job.Run) (job.Next, error) {
	steps := run.Steps()
	draft, err := steps.Begin(ctx)
	if err != nil {
		return job.Next{}, err
	}
	l, err := newLoad(ctx, run, draft)
	if err != nil {
		return job.Next{}, err
	}
	l.steps = steps
	result, err := l.resolve(ctx)
	if err != nil {
		return job.Next{}, keepingOptOuts(ctx, run, err)
	}
	result.Draft = l.draft.Save()
	return job.Continue(), stagedResolution.Put(ctx, run.Staging, result)
}

func (l *load) resolve(ctx context.Context) (resolution, error) {
	result := resolution{Parts: l.parts, Objects: map[string]*objectInput{}}
	found, err := l.divide(ctx)
	if err != nil {
		return result, err
	}
	keys, err := l.resolveKeys(ctx)
	if err != nil {
		return result, err
	}
	if l.full() {
		if result.Earlier, err = l.findMissing(ctx, keys); err != nil {
			return result, err
		}
	}
	for _, object := range l.objects() {
		result.Objects[object.Name] = &objectInput{}
		if result.Objects[object.Name].Changes, err = l.findChanges(ctx, object, keys); err != nil {
			return result, err
		}
	}
	finished, err := job.Collect(ctx, l.steps, l.parts, func(number int) (map[string]partKeys, error) {
		return l.finishPart(ctx, number, keys, result, found)
	})
	if err != nil {
		return result, err
	}
	byPart, err := finished.All(ctx)
	for _, byObject := range byPart {
		for object, own := range byObject {
			result.Objects[object].add(own)
		}
	}
	return result, err
}

// resolvedKeys sums up what the parts have found out about their keys.
type resolvedKeys struct {
	// Round counts the times that the parts were resolved again, without the rows that others had rejected.
	Round int
	Final bool
	// Given has the fields that the feed has a column or a default for.
	Given []objectField
	// Ranges are those in which the feed may change a stored record.
	Ranges []rangeRows
}

// resolvedPart is what one part adds to that.
type resolvedPart struct {
	Given      []objectField
	Ranges     []rangeRows
	Erased     erasedFindings
	Rejections []reject.Rejection
}

func (k resolvedKeys) exchange(name string) string { return fmt.Sprintf("source/%s-%d", name, k.Round) }

// parts has each part's keys, until they are finished.
func (k resolvedKeys) parts() job.Exchange[*part] {
	return job.Exchange[*part]{Name: k.exchange("resolved"), Codec: linkage.Wire[part]()}
}

// rejected has the rows that the rounds before have rejected.
func (k resolvedKeys) rejected() job.Exchange[[]reject.Rejection] {
	return job.Exchange[[]reject.Rejection]{Name: k.exchange("rejected"), Codec: staging.Gob[[]reject.Rejection](nil)}
}

func (k resolvedKeys) earlierRejections(ctx context.Context, steps *job.Steps) ([]reject.Rejection, error) {
	if k.Round == 0 {
		return nil, nil
	}
	return k.rejected().Take(ctx, steps)
}

// resolveKeys is the steps that build each part's key table. A row that one part rejects may hold another's key, so
// they go on until no part rejects any more.
func (l *load) resolveKeys(ctx context.Context) (keys resolvedKeys, err error) {
	err = l.steps.Edit(ctx, l.draft, func() (err error) {
		for _, object := range l.objects() {
			err = errors.Join(err, l.draft.IndexKeys(ctx, object.Name))
		}
		return err
	})
	for err == nil && !keys.Final {
		results := job.Exchange[resolvedPart]{Name: keys.exchange("results"), Codec: staging.Gob[resolvedPart](nil)}
		err = l.steps.Each(ctx, l.parts, func(number int) error {
			result, err := l.resolvePart(ctx, number, keys)
			if err != nil {
				return err
			}
			return results.Send(ctx, l.steps, number, 0, result)
		})
		if err != nil {
			break
		}
		keys, err = job.Edit(ctx, l.steps, l.draft, func() (resolvedKeys, error) {
			all, err := results.All(ctx, l.steps, l.parts, 0)
			if err != nil {
				return keys, err
			}
			return l.sumUp(ctx, keys, all)
		})
	}
	return keys, err
}

func (l *load) resolvePart(ctx context.Context, number int, keys resolvedKeys) (result resolvedPart, err error) {
	r, err := l.newResolver(ctx, number)
	if err != nil {
		return result, err
	}
	if err := r.lookUp(ctx); err != nil {
		return result, err
	}
	if result.Erased, err = r.markErased(ctx); err != nil {
		return result, err
	}
	rejected, err := keys.earlierRejections(ctx, l.steps)
	if err != nil {
		return result, err
	}
	r.drop(rejected)
	result.Rejections = r.admit()
	r.groupRows()
	r.markRepeats()
	r.markUnchanged()
	result.Given = r.givenFields()
	result.Ranges = l.countByRange(r.keyTable)
	return result, errors.Join(r.sendNamed(ctx, number, keys), keys.parts().Send(ctx, l.steps, number, number, r.part))
}

func (l *load) sumUp(ctx context.Context, keys resolvedKeys, parts []resolvedPart) (resolvedKeys, error) {
	rejections, err := keys.earlierRejections(ctx, l.steps)
	if err != nil {
		return keys, err
	}
	earlier := len(rejections)
	var gone erasedFindings
	for _, p := range parts {
		rejections = append(rejections, p.Rejections...)
		gone.add(p.Erased)
		keys.Ranges = append(keys.Ranges, p.Ranges...)
		keys.Given = append(keys.Given, slices.DeleteFunc(p.Given, keys.maps)...)
	}
	if l.parts > 1 && len(rejections) > earlier {
		next := resolvedKeys{Round: keys.Round + 1}
		return next, next.rejected().Put(ctx, l.steps, rejections)
	}
	keys.Final = true
	keys.Ranges = l.sumByRange(keys.Ranges)
	if err := l.saveErased(ctx, gone); err != nil {
		return keys, err
	}
	return keys, reject.Write(ctx, l.run, &l.mapped.Feed, rejections)
}

func (k resolvedKeys) maps(field objectField) bool { return slices.Contains(k.Given, field) }

// partKeys counts one part's keys of an object.
type partKeys struct {
	New, Known int
	// Returning are those of the new ones that a steward has decided on before, by their position among them.
	Returning []returningKey
}

// finishPart gives a part what the steps over ranges have found, and stages it for the stages after Resolve.
func (l *load) finishPart(
	ctx context.Context, number int, keys resolvedKeys, result resolution, found bounds,
) (map[string]partKeys, error) {
	p, err := keys.parts().Get(ctx, l.steps, number, number)
	if err != nil {
		return nil, err
	}
	t, counts := &p.keyTable, map[string]partKeys{}
	if err := l.addMissing(ctx, number, t); err != nil {
		return nil, err
	}
	for _, object := range l.objects() {
		if err := l.markReused(ctx, number, t, object.Name, result.Objects[object.Name].Changes); err != nil {
			return nil, err
		}
		newKeys := l.newKeys(t, object.Name)
		own := partKeys{New: len(newKeys), Known: len(l.loggedKnownKeys(t, object.Name))}
		if own.Returning, err = l.findReturning(ctx, t, object.Name, newKeys); err != nil {
			return nil, err
		}
		counts[object.Name] = own
		if err := stagedNewKeys(object.Name, number).Put(ctx, l.run.Staging, newKeys); err != nil {
			return nil, err
		}
	}
	return counts, errors.Join(l.askAboutParents(ctx, number, t, found), resolvedTable(number).Put(ctx, l.run.Staging, t))
}
