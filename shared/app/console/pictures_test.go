//go:build browser

package console_test

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tributary-mdm/tributary/examples"
	"github.com/tributary-mdm/tributary/shared/config"
	"github.com/tributary-mdm/tributary/shared/job"
	"github.com/tributary-mdm/tributary/shared/load/propose"
	"github.com/tributary-mdm/tributary/shared/testkit/hubtest"
)

var pictures = flag.String("pictures", "", "a folder in which to save the manual's pictures")

// picture saves the page for the manual. The window is short, so that the picture ends where the page does.
func (b *tab) picture(name string) {
	b.t.Helper()
	if *pictures == "" {
		return
	}
	b.do(chromedp.EmulateViewport(1340, 400))
	b.until(`!document.querySelector('[aria-busy=true]')`)
	b.photograph(filepath.Join(*pictures, name+".png"))
}

// tutorialHub has loaded the tutorial's two files, with the sources that init proposes for them.
func tutorialHub(t *testing.T) *hubtest.Hub {
	dir := t.TempDir()
	write := func(name string, content []byte) {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	for name, configFile := range map[string]string{"contacts": config.MainFile, "speakers": "config/speakers.yaml"} {
		content, readErr := os.ReadFile("../../../examples/files/" + name + ".csv")
		empty, parseErr := config.Parse("")
		upload := propose.Upload{Name: name + ".csv", Content: bytes.NewReader(content), Size: int64(len(content))}
		proposal, err := propose.Source(upload, empty)
		if err := errors.Join(readErr, parseErr, err); err != nil {
			t.Fatal(err)
		}
		write(configFile, []byte(proposal.YAML))
		write(filepath.Join("inbound", name, upload.Name), content)
	}
	h := hubtest.Open(t, dir)
	h.RunWith("load_contacts", job.Options{}, job.Completed)
	for _, source := range []string{"load_contacts", "load_speakers"} {
		h.RunWith(source, job.Options{Mode: config.ModeSave}, job.Completed)
	}
	return h
}

func TestPicturesOfTheTutorial(t *testing.T) {
	b := serve(t, tutorialHub(t)).openTab()
	b.signIn()
	b.open("/records/contacts:HCP:C06")
	b.see("Quillfeather", "speakers:HCP:S1")
	b.picture("record")
	b.open("/suspects/1")
	b.see("Oakhollow", "18 Mock Street")
	b.until(`!document.querySelector('[inert]')`)
	b.picture("suspect")
}

func TestPicturesOfTheExampleHub(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, examples.Hub()); err != nil {
		t.Fatal(err)
	}
	b := serve(t, hubtest.Open(t, dir)).openTab()
	b.Run("load_crm")
	b.Run("load_claims")
	b.signIn()
	b.open("/subscriptions/load_claims")
	b.see("providers")
	b.picture("data-flow")
}

func TestPictureOfAWeekOfDataQuality(t *testing.T) {
	b := clinicTab(t)
	b.signIn()
	b.open("/quality")
	b.see("Completeness")
	b.picture("quality")
}
