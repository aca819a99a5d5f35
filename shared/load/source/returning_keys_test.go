package source_test

import (
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/steward/undo"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestARejectedKeyStaysApartWhenItReturnsAfterAnUndo(t *testing.T) {
	const robert = "Robert,Okafor,1003000126\n"
	// The same system's second source would merge the key outright.
	resend := strings.Replace(source("claims", "logs: {match: [hcp]}, ", person), "claims", "resend", 1)
	h := newHub(t, source("crm", "", person), source("claims", askOnName, person), resend)
	h.load("crm", names+"R,"+robert)
	j := h.load("claims", names+"1,Robert,Okafor,\n")
	_, err := h.Desk().Reject(t.Context(), h.suspects()[0].ID, 0)
	h.Must(err)
	_, err = undo.Job(t.Context(), h.Desk(), j)
	h.Must(err)
	h.expect("R: Robert Okafor 1003000126")
	h.put("claims", names+"1,"+robert+"2,Mei,Lindqvist,\n")
	j = h.Run("resend")
	hubtest.Equal(t, h.Rows(h.Read(j.Files[0]))[0]["Advice"], "Unmatched")
	h.expect("R: Robert Okafor 1003000126", "1: Robert Okafor 1003000126", "2: Mei Lindqvist")
	h.Verify()
}
