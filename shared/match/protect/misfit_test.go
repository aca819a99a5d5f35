package protect_test

import (
	"testing"

	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

func TestARowThatDoesNotFitItsHeaderStillOptsOut(t *testing.T) {
	const (
		keyFirst = "id,last_name__v,note,data_privacy_opt_out__v,town\n2,Lindqvist,,N,Lund\n"
		keyLast  = "last_name__v,data_privacy_opt_out__v,note,id\nLindqvist,N,,2\n"
	)
	for name, file := range map[string]string{
		"a delimiter lost before the flag":    keyFirst + "1,Quixotte,Y,Dayton\n",
		"two lost":                            keyFirst + "1,Y,Dayton\n",
		"one lost on each side":               keyFirst + "1,Quixotte,Y\n",
		"a stray one on each side":            keyFirst + "1,Quixotte, MD,,Y,Dayton, Ohio\n",
		"a line break before the flag":        keyFirst + "1,Quixotte,rang\ntwice,Y,Dayton\n",
		"two line breaks":                     keyFirst + "1,Quixotte,rang\nand\nwrote,Y,Dayton\n",
		"a stray one between flag and key":    keyLast + "Other,Y,rang, twice,1\n",
		"one lost between flag and key":       keyLast + "Other,Y,1\n",
		"a line break between flag and key":   keyLast + "Other,Y,rang\ntwice,1\n",
		"a stray one before the flag and key": keyLast + "Other, MD,Y,,1\n",
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t, settings, model.OptOut)
			h.Memory = 0
			h.load("crm", zeb, mei)
			h.Put("inbound/crm/people.csv", file)
			h.Try(job.Request{Subscription: "crm", Initiation: job.Manual})
			h.expectProtected()
			hubtest.Contains(t, h.sent("full"), "lindqvist")
		})
	}
}
