package console

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/steward"
)

func (s *Server) addRecords(api huma.API) {
	handle(api, operation(access.Reader, "searchRecords", "GET /records",
		"Search by name and place, NPI, email, phone, VID or key"), atDesk(s, searchRecords))
	handle(api, operation(access.Reader, "match", "POST /match",
		"List the records that a load of some values would match, best first"), atDesk(s, findMatches))
	handle(api, operation(access.Reader, "getRecord", "GET /records/{ref}",
		"Get a record, with the source of each value"), atDesk(s, getRecord))
	handle(api, operation(access.Reader, "getHistory", "GET /records/{ref}/history",
		"List a record's revisions, newest first"), atDesk(s, getHistory))
	handle(api, operation(access.Reader, "getHierarchy", "GET /records/{ref}/hierarchy",
		"Get the organisations above a record, and the first of those directly below it"), atDesk(s, getHierarchy))
	handle(api, operation(access.Reader, "listMembers", "GET /records/{ref}/members",
		"List an organisation's doctors, or the other records directly below it"), atDesk(s, listMembers))
	s.addChanges(api)
}

// Paging selects part of a list. It is exported so that the inputs that embed it can be filled.
type Paging struct {
	Offset int `query:"offset" minimum:"0"`
	Limit  int `query:"limit" minimum:"1" maximum:"200" default:"25"`
}

type searchInput struct {
	Text    string `query:"text" required:"true" maxLength:"500"`
	Object  string `query:"object" doc:"Only records of this entity object"`
	Country string `query:"country" doc:"Only records with this primary country"`
	Paging
}

type recordPage struct {
	Records []steward.Summary `json:"records"`
	Total   int               `json:"total"`
}

func searchRecords(ctx context.Context, desk steward.Desk, in *searchInput) (page recordPage, err error) {
	query := steward.Query{Text: in.Text, Object: in.Object, Country: in.Country}
	page.Records, page.Total, err = desk.Search(ctx, query, steward.Page(in.Paging))
	return page, err
}

func findMatches(ctx context.Context, desk steward.Desk, in *struct{ Body steward.Lookup }) (steward.Answer, error) {
	return desk.Match(ctx, in.Body)
}

// Reference names a record. It is exported so that the inputs that embed it can be filled.
type Reference struct {
	Ref string `path:"ref" doc:"A VID, or a key such as crm:HCP:17"`
}

func getRecord(ctx context.Context, desk steward.Desk, in *Reference) (*steward.Profile, error) {
	return desk.Show(ctx, in.Ref)
}

type historyInput struct {
	Reference
	Paging
}

func getHistory(ctx context.Context, desk steward.Desk, in *historyInput) ([]steward.Revision, error) {
	return desk.History(ctx, in.Ref, steward.Page(in.Paging))
}

func getHierarchy(ctx context.Context, desk steward.Desk, in *Reference) (steward.Hierarchy, error) {
	return desk.Hierarchy(ctx, in.Ref)
}

type membersInput struct {
	Reference
	Object string `query:"object" default:"hcp"`
	Paging
}

type memberPage struct {
	Members []steward.Member `json:"members"`
	Total   int              `json:"total"`
}

func listMembers(ctx context.Context, desk steward.Desk, in *membersInput) (page memberPage, err error) {
	page.Members, page.Total, err = desk.Members(ctx, in.Ref, in.Object, steward.Page(in.Paging))
	return page, err
}
