package console

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/steward"
	"github.com/tributary-mdm/tributary/shared/steward/undo"
)

// addChanges adds what a steward can do to records.
func (s *Server) addChanges(api huma.API) {
	handle(api, operation(access.Steward, "getForms", "GET /forms",
		"List the fields that can be corrected, and the codes that they take"), atDesk(s, getForms))
	handle(api, operation(access.Steward, "correctRecord", "POST /records/{ref}/corrections",
		"Set values that outrank every source"), atDesk(s, correctRecord))
	handle(api, operation(access.Steward, "withdrawCorrections", "POST /records/{ref}/withdraw",
		"Take corrections back, so that the sources' values show again"), atDesk(s, withdrawCorrections))
	handle(api, operation(access.Steward, "addChild", "POST /records/{ref}/children",
		"Add an affiliation, an address or another child"), atDesk(s, addChild))
	handle(api, operation(access.Steward, "moveAffiliation", "POST /affiliations/{vid}/move",
		"End an affiliation, and add its like with another parent"), atDesk(s, moveAffiliation))
	handle(api, operation(access.Steward, "endAffiliation", "POST /affiliations/{vid}/end",
		"Make an affiliation inactive, whatever its sources say"), atDesk(s, endAffiliation))
	handle(api, operation(access.Steward, "setKeyStatus", "POST /keys/status",
		"Stop or resume using a source's record"), atDesk(s, setKeyStatus))
	handle(api, operation(access.Steward, "compareRecords", "GET /records/{ref}/compare",
		"Set two records that could merge side by side"), atDesk(s, compareRecords))
	handle(api, operation(access.Steward, "merge", "POST /records/{ref}/merge",
		"Merge another record into this one"), atDesk(s, merge))
	handle(api, operation(access.Steward, "previewUnmerge", "POST /records/{ref}/unmerge/preview",
		"Say who would have which VID after an unmerge, and save nothing"), atDesk(s, previewUnmerge))
	handle(api, operation(access.Steward, "unmerge", "POST /records/{ref}/unmerge",
		"Take keys out of a record for good"), atDesk(s, unmerge))
	handle(api, operation(access.Steward, "undoRevision", "POST /revisions/{revision}/undo",
		"Reverse a steward's change with a new one"), atDesk(s, undoRevision))
}

// Reason is what any change may say of itself. It is exported so that the bodies that embed it can be filled.
type Reason struct {
	Note     string `json:"note,omitempty" doc:"Why, for the records' history"`
	Cautious bool   `json:"cautious,omitempty" doc:"Answer 409 with the warnings, if there are any, and save nothing"`
}

// at returns a desk that makes its changes for the reason. A request with no body has a nil one.
func (r *Reason) at(desk steward.Desk) steward.Desk {
	if r != nil {
		desk.Note = r.Note
		desk.Cautious = r.Cautious
	}
	return desk
}

func getForms(_ context.Context, desk steward.Desk, _ *struct{}) (steward.Forms, error) {
	return desk.Forms(), nil
}

type correctionInput struct {
	Reference
	Body struct {
		Corrections []steward.Correction `json:"corrections" minItems:"1"`
		Reason
	}
}

func correctRecord(ctx context.Context, desk steward.Desk, in *correctionInput) (steward.Outcome, error) {
	return in.Body.at(desk).Set(ctx, in.Ref, in.Body.Corrections...)
}

type withdrawalInput struct {
	Reference
	Body struct {
		Fields []string `json:"fields" minItems:"1"`
		Reason
	}
}

func withdrawCorrections(ctx context.Context, desk steward.Desk, in *withdrawalInput) (steward.Outcome, error) {
	return in.Body.at(desk).Withdraw(ctx, in.Ref, in.Body.Fields...)
}

type childInput struct {
	Reference
	Body struct {
		steward.NewChild
		Reason
	}
}

func addChild(ctx context.Context, desk steward.Desk, in *childInput) (steward.Outcome, error) {
	return in.Body.at(desk).AddChild(ctx, in.Ref, in.Body.NewChild)
}

type moveInput struct {
	VID  string `path:"vid" doc:"The affiliation's own VID"`
	Body struct {
		Parent string `json:"parent" doc:"The new parent's VID or key"`
		Reason
	}
}

func moveAffiliation(ctx context.Context, desk steward.Desk, in *moveInput) (steward.Outcome, error) {
	return in.Body.at(desk).MoveAffiliation(ctx, in.VID, in.Body.Parent)
}

type endInput struct {
	VID  string `path:"vid" doc:"The affiliation's own VID"`
	Body *Reason
}

func endAffiliation(ctx context.Context, desk steward.Desk, in *endInput) (steward.Outcome, error) {
	return in.Body.at(desk).EndAffiliation(ctx, in.VID)
}

// keyStatusInput has its key in the body, since API Gateway cannot pass a slash within a part of a path.
type keyStatusInput struct {
	Body struct {
		Key    string `json:"key" doc:"A key such as crm:HCP:17"`
		Active bool   `json:"active"`
		Reason
	}
}

func setKeyStatus(ctx context.Context, desk steward.Desk, in *keyStatusInput) (steward.Outcome, error) {
	return in.Body.at(desk).SetKeyActive(ctx, in.Body.Key, in.Body.Active)
}

type compareInput struct {
	Reference
	With string `query:"with" required:"true" doc:"The other record's VID or key"`
}

func compareRecords(ctx context.Context, desk steward.Desk, in *compareInput) (steward.Pair, error) {
	return desk.Compare(ctx, in.Ref, in.With)
}

type mergeInput struct {
	Reference
	Body struct {
		Loser string `json:"loser" doc:"The VID or key of the record that gives up its VID"`
		Reason
	}
}

func merge(ctx context.Context, desk steward.Desk, in *mergeInput) (steward.Outcome, error) {
	return in.Body.at(desk).Merge(ctx, in.Ref, in.Body.Loser)
}

type unmergeInput struct {
	Reference
	Body struct {
		Keys []string `json:"keys" minItems:"1"`
		Reason
	}
}

func previewUnmerge(ctx context.Context, desk steward.Desk, in *unmergeInput) (steward.UnmergePreview, error) {
	return desk.PreviewUnmerge(ctx, in.Ref, in.Body.Keys...)
}

func unmerge(ctx context.Context, desk steward.Desk, in *unmergeInput) (steward.Outcome, error) {
	return in.Body.at(desk).Unmerge(ctx, in.Ref, in.Body.Keys...)
}

type undoInput struct {
	Revision int64 `path:"revision" minimum:"1"`
	Body     *Reason
}

func undoRevision(ctx context.Context, desk steward.Desk, in *undoInput) (undo.Result, error) {
	return undo.Decision(ctx, in.Body.at(desk), in.Revision)
}
