package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"time"
)

// server is a running `tributary serve`.
type server struct {
	*bench
	process    *exec.Cmd
	URL, Token string
}

func (h *folder) serve() *server {
	s := &server{bench: h.bench, process: h.command("--json", "serve", "--listen", "127.0.0.1:0")}
	// Without a token of the user's, it makes one and prints it.
	s.process.Env = append(os.Environ(), "TRIBUTARY_TOKEN=")
	printed := must(s.process.StdoutPipe())
	check(s.process.Start())
	check(json.NewDecoder(printed).Decode(s))
	return s
}

func (s *server) stop() {
	check(s.process.Process.Signal(os.Interrupt))
	check(s.process.Wait())
}

// call times a request, which is a POST if it has a body.
func (s *server) call(path, body string) cost {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request := must(http.NewRequestWithContext(s.ctx, method, s.URL+"/api"+path, bytes.NewBufferString(body)))
	request.Header.Set("Authorization", "Bearer "+s.Token)
	request.Header.Set("Content-Type", "application/json")
	began := time.Now()
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	expect(response.StatusCode == http.StatusOK, "%s: %s", path, answer)
	return cost{Wall: time.Since(began).Seconds()}
}

func (s *server) correct(row int, value string) cost {
	body := `{"corrections": [{"field": "middle_name__v", "value": "` + value + `"}]}`
	return s.call("/records/"+key(row)+"/corrections", body)
}

func (t *trial) api() {
	t.grid.section("The console's API")
	s := t.serve()
	defer s.stop()
	for _, request := range []struct{ step, path, body string }{
		{"Subscriptions", "/subscriptions", ""},
		{"Jobs", "/jobs", ""},
		{"A data flow", "/subscriptions/load/flow", ""},
		{"Search by name", "/records?text=" + url.QueryEscape(someName), ""},
		{"Search by one letter", "/records?text=m", ""},
		{"Search by key", "/records?text=" + key(t.size-1), ""},
		{"A record", "/records/" + key(t.size-1), ""},
		{"Its history", "/records/" + key(t.size-1) + "/history", ""},
		{"Its hierarchy", "/records/" + key(t.size-1) + "/hierarchy", ""},
		{"Suspects", "/suspects", ""},
		{"SQL: doctors by specialty", "/sql", `{"sql": "` + bySpecialty + `"}`},
	} {
		t.grid.add(request.step, median(func() cost { return s.call(request.path, request.body) }))
	}
	t.grid.add("A correction", s.correct(t.size/3, "Quill"))
}

// manyCommits compares reads of a hub that has had one load with those after a long run of
// small changes all over it.
func (t *trial) manyCommits(h *folder) {
	const commits, loadEvery, rowsPerLoad = 500, 10, 100
	reads := []struct {
		step string
		args []string
	}{
		{"Full export, zip", []string{"run", "export"}},
		{"`sql`: doctors by specialty", []string{"sql", bySpecialty}},
		{"`record search`", []string{"record", "search", someName}},
		{"`record show`", []string{"record", "show", key(t.size - 1)}},
	}
	read := func() (costs []cost) {
		for _, r := range reads {
			costs = append(costs, median(func() cost { return h.do(r.args...) }))
			t.note(r.step, costs[len(costs)-1])
		}
		h.remove("outbound")
		return costs
	}
	h.run("load")
	before := read()
	s := h.serve()
	defer s.stop()
	for i := range commits {
		value := "Edit" + strconv.Itoa(i)
		if i%loadEvery != 0 {
			s.correct(i*t.size/commits, value)
			continue
		}
		changes := h.newSheet("inbound/crm/people_"+value+".csv", "id", "middle_name__v")
		for n := range rowsPerLoad {
			changes.add(strconv.Itoa((n*t.size/rowsPerLoad+i)%t.size), value)
		}
		changes.close()
		h.run("load")
	}
	t.wear = [][]string{{"Wall time", "Before", "After", "Ratio"}}
	for i, after := range read() {
		ratio := fmt.Sprintf("%.2f", after.Wall/before[i].Wall)
		t.wear = append(t.wear, []string{reads[i].step, seconds(before[i].Wall), seconds(after.Wall), ratio})
	}
}
