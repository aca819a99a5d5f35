package console

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/dataquality"
)

func (s *Server) addQuality(api huma.API) {
	measure := operation(access.Reader, "getQuality", "GET /quality",
		"Get completeness and validity by field and source, duplicates, unresolved parents and the backlog")
	measure.Description = "A reader's figures leave out everyone who is withheld or masked. " +
		"After a 504, ask again: the counting goes on from where it stopped."
	handle(api, measure, atDesk(s, s.getQuality))
	handle(api, operation(access.Reader, "getQualityHistory", "GET /quality/history",
		"List an object's figures at the times that they were measured, oldest first"), atDesk(s, getQualityHistory))
	handle(api, operation(access.Reader, "listQualityRecords", "GET /quality/records",
		"List the records that a figure counts"), atDesk(s, s.listQualityRecords))
}

func (s *Server) getQuality(ctx context.Context, desk steward.Desk, _ *struct{}) (dataquality.Report, error) {
	return s.Hub.Meter().Measure(ctx, desk)
}

// Subject says what figures are about. It is exported so that the inputs that embed it can be filled.
type Subject struct {
	Object string `query:"object" required:"true"`
	Source string `query:"source" doc:"A system, for what its active keys say. Without it, master values"`
	Field  string `query:"field"`
}

func getQualityHistory(ctx context.Context, desk steward.Desk, in *Subject) ([]dataquality.Reading, error) {
	return dataquality.History(ctx, desk, dataquality.Subject(*in))
}

type figureInput struct {
	Subject
	Figure string `query:"figure" enum:"records,filled,missing,invalid,resolved,shared_npi,unresolved_parents"`
	Paging
}

func (s *Server) listQualityRecords(
	ctx context.Context, desk steward.Desk, in *figureInput,
) (dataquality.Listing, error) {
	subject := dataquality.Subject(in.Subject)
	return s.Hub.Meter().List(ctx, desk, subject, dataquality.Figure(in.Figure), steward.Page(in.Paging))
}
