package mapping_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/format/column"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

// fourChunks returns a file with the first row and the last as given, and between them a filler for each other id.
func fourChunks(header, first, filler, last string) string {
	lines := []string{header, first}
	for id := range 3 * column.BatchRows {
		lines = append(lines, fmt.Sprintf(filler, id))
	}
	return strings.Join(append(lines, last), "\n")
}

func TestPartsShareWhatOnlyTheWholeFileShows(t *testing.T) {
	h := newHub(t, people+"map: ["+hcp+"]")
	h.MinShards = 4
	j := h.load(fourChunks("id,first_name__v,last_name__v,since__c",
		"same,Ana,Diaz,03/04/2021\nshared,Ana,Diaz,\n17.0,Li,Wu,", "%d,Bo,Ng,",
		"same,Anna,Diaz,\nshared,Robert,Kowalski,25/04/2021"), job.Completed)
	hubtest.Contains(t, h.pieces[0], "$key=same", "since=2021-04-03")
	last := 3*column.BatchRows + 6
	hubtest.Lists(t, h.rejected(j), "3 id", fmt.Sprint(last, " id"))
	hubtest.Contains(t, h.Read(j.Files[0]), fmt.Sprintf("lines 3 and %d give this key", last))

	j = h.load(fourChunks("id,since__c", "1.0,04/25/2021", "%d.0,", "7,25/04/2021"), job.Failed)
	hubtest.Contains(t, j.Error, `"25/04/2021" has the day first, but "04/25/2021" on line 2`)
}

func TestRulesSeeEarlierFilesHoweverTheFeedIsDivided(t *testing.T) {
	var whole []string
	for _, shards := range []int{0, 3} {
		h := newHub(t, people+"map: ["+hcp+"]\n"+
			"rules: [{object: hcp, field: email_1__v, value: \"CONCAT(first_name__v, ' ', last_name__v)\"}]")
		h.MinShards = shards
		h.Put("inbound/crm/people_1.csv", fourChunks("id,first_name__v,last_name__v", "a,Ana,Diaz", "%d,Bo,Ng", "z,Li,Wu"))
		h.Put("inbound/crm/people_2.csv", fourChunks("id,last_name__v", "z,Chen", "%d,Ott", "a,Vale"))
		h.Run("crm")
		hubtest.Contains(t, h.pieces[len(h.pieces)-1], "email_1=Ana Vale")
		if whole != nil && !slices.Equal(whole, h.pieces) {
			t.Error("the parts gave other rows than the whole")
		}
		whole = h.pieces
	}
}
