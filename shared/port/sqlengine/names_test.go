package sqlengine_test

import (
	"slices"
	"testing"

	"github.com/tributary-mdm/tributary/shared/port/sqlengine"
)

func TestRepeatedNamesBecomeDistinctAndStayShort(t *testing.T) {
	got := sqlengine.FileNames([]sqlengine.Column{{Name: "a"}, {Name: "a_3"}, {Name: "a"}, {Name: "a"}, {Name: "a"}})
	if want := []string{"a", "a_3", "a_", "a_33", "a_4"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
