package staging_test

import (
	"testing"
	"time"

	"github.com/tributary-mdm/tributary/shared/job/staging"
	"github.com/tributary-mdm/tributary/shared/port/files/memory"
)

func TestAnOfferIsTakenOnceAndOnlyFromSharedMemory(t *testing.T) {
	shared := staging.New(memory.New(time.Now), 1, staging.LocalMemory)
	shared.Offer("small", 7, 8)
	shared.Offer("huge", 7, staging.LocalMemory)
	if value, ok := staging.Take[int](shared, "small"); !ok || value != 7 {
		t.Errorf("took %d, %t", value, ok)
	}
	apart := staging.New(memory.New(time.Now), 1, 0)
	apart.Offer("apart", 7, 8)
	for name, area := range map[string]*staging.Area{"small": shared, "huge": shared, "apart": apart} {
		if _, ok := staging.Take[int](area, name); ok {
			t.Errorf("%s could be taken", name)
		}
	}
}
