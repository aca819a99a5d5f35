package handler

import (
	"context"
	"errors"

	"github.com/aws/aws-lambda-go/lambdacontext"

	"github.com/tributary-mdm/tributary/shared/base/problem"
	"github.com/tributary-mdm/tributary/shared/hub/awshub"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/mapping"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// LookupFunction answers what POST /api/match does.
const LookupFunction job.Function = "lookup"

// Lookup lists the records that some values match, masked as a target sees them. It only reads.
func Lookup(hub *awshub.Hub) Handler[steward.Lookup, steward.Answer] {
	ports := hub.Ports
	ports.Cache = master.NewCache(lookupCacheBytes())
	lookups := &steward.Lookups{}
	return func(ctx context.Context, lookup steward.Lookup) (steward.Answer, error) {
		cfg, err := hub.Config(ctx)
		if err != nil {
			return steward.Answer{}, err
		}
		desk := steward.Desk{Ports: ports, Config: cfg, Privacy: record.MaskOptOuts, Lookups: lookups}
		answer, err := desk.Match(ctx, lookup)
		if bad, ok := errors.AsType[*mapping.ValueError](err); ok {
			// Lambda logs a function's errors, and this one quotes the value.
			err = problem.Usagef("the value of %s is not one that a load would take", bad.Path)
		}
		return answer, err
	}
}

// lookupCacheBytes is half of the function's memory, since no job shares it. Each lookup fetches again whichever
// block indexes do not fit.
func lookupCacheBytes() int64 {
	// Outside Lambda the size is 0, so assume the smallest function that a hub can have.
	const smallestMB, bytesPerMB = 1024, 1 << 20
	memoryMB := max(smallestMB, lambdacontext.MemoryLimitInMB)
	return int64(memoryMB) * bytesPerMB / 2
}
