package handler

import (
	"context"
	"crypto/rand"
	"errors"

	"github.com/aws/aws-lambda-go/events"

	"github.com/tributary-mdm/tributary/shared/hub/awshub"
	"github.com/tributary-mdm/tributary/shared/port/state"
	"github.com/tributary-mdm/tributary/shared/query"
)

// CatalogTriggers returns the state items whose changes alter the analysts'
// tables. An empty ID stands for every item of its kind.
func CatalogTriggers() []state.Key {
	return []state.Key{{Kind: "master", ID: "head"}, {Kind: "hub", ID: "deployed-config"}, {Kind: "table"}}
}

// Catalog publishes the current tables to Athena. The state table's stream
// calls it, so it sees a steward's commit as well as a job's.
func Catalog(hub *awshub.Hub) Handler[events.DynamoDBEvent, int] {
	return func(ctx context.Context, _ events.DynamoDBEvent) (published int, err error) {
		// Two at once could leave the older tables in place. The stream retries the loser.
		const lease = "catalog"
		holder := "catalog-" + rand.Text()
		if err := hub.Leases.Acquire(ctx, lease, holder); err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, hub.Leases.Release(context.WithoutCancel(ctx), lease, holder)) }()
		return publish(ctx, hub)
	}
}

func publish(ctx context.Context, hub *awshub.Hub) (int, error) {
	cfg, err := hub.Config(ctx)
	if err != nil {
		return 0, err
	}
	head, err := hub.Master(cfg).Head(ctx)
	if err != nil {
		return 0, err
	}
	catalog, err := query.CatalogOf(ctx, head)
	if err != nil {
		return 0, err
	}
	logger(ctx).Info("publishing tables", "commit", head.Commit, "tables", len(catalog.Tables))
	if err := hub.Analysts.Publish(ctx, catalog.Tables, catalog.Sources, catalog.Views); err != nil {
		return 0, err
	}
	return len(catalog.Tables), catalog.DeleteOtherCopies(ctx, hub.Data, hub.Now())
}
