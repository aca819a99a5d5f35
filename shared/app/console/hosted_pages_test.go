//go:build browser

package console_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tributary-mdm/tributary/shared/app/access"
	"github.com/tributary-mdm/tributary/shared/app/console"
	"github.com/tributary-mdm/tributary/shared/port/files"
)

// serveBucket serves a store at another origin, which like a deployed bucket lets a page send only two headers.
func (s *site) serveBucket(store files.Store) bucket {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", s.url)
		w.Header().Set("Access-Control-Allow-Methods", "GET, PUT")
		w.Header().Set("Access-Control-Allow-Headers", "content-type, if-none-match")
		key, _, _ := strings.Cut(r.URL.Path[1:], ";")
		var err error
		switch r.Method {
		case http.MethodGet:
			var content []byte
			content, err = files.ReadBytes(r.Context(), store, key)
			_, _ = w.Write(content)
		case http.MethodPut:
			err = files.Write(r.Context(), store, key, func(file io.Writer) error {
				_, err := io.Copy(file, r.Body)
				return err
			})
		}
		if err != nil {
			s.t.Error(err)
		}
	}))
	s.t.Cleanup(server.Close)
	return bucket{store, server.URL}
}

func TestAHostedConsolesPagesReachTheBuckets(t *testing.T) {
	s := newSite(t, hubYAML)
	hosting, err := console.NewHosting(t.Context(), s.serveBucket(s.Exchange), s.serveBucket(s.Data))
	s.Must(err)
	hub := &console.Server{Hub: access.Guard(s.Engine), Owner: "kim", Token: token, Hosting: hosting}
	t.Cleanup(hub.Hub.Close)
	server := httptest.NewServer(hub.Handler())
	t.Cleanup(server.Close)
	s.url = server.URL
	b := s.openTab()
	b.signIn()

	b.open("/files?folder=inbound/crm/")
	b.see("This folder is empty")
	b.upload("people.csv", people)
	b.see("Uploaded people.csv", "Modified")
	b.wantIn(b.download("people.csv"), "Lindqvist")

	b.open("/match/list")
	b.see("No list has been screened")
	b.upload("guests.csv", guests)
	b.click("Screen the list")
	b.see("Unmatched 2")
	b.wantIn(b.download("Download CSV"), "g2")
}
