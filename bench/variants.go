package main

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tributary-mdm/tributary/shared/testkit/generate"
)

// edit changes a doctor's row in place, given the row that it copies, and says whether to keep it.
type edit func(cells []string, row, truth int) bool

// derive writes an edited copy of another hub's people.csv.
func (h *folder) derive(from *folder, name string, change edit) {
	people := must(os.Open(from.path(peopleFile)))
	labels := must(os.Open(from.path("truth.csv")))
	defer people.Close()
	defer labels.Close()
	rows := csv.NewReader(people)
	truths := csv.NewReader(labels)
	out := h.newSheet(name)
	defer out.close()
	for row := header; ; row++ {
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		truth := must(truths.Read())[1]
		if row == header || change(cells, row, must(strconv.Atoi(truth))) {
			out.add(cells...)
		}
	}
}

// writeLabels writes truth.csv with the rows' whole keys, as `match evaluate` takes it.
func (h *folder) writeLabels(name string) {
	labels := h.newSheet(name, "key", "label")
	defer labels.close()
	eachRow(h.path("truth.csv"), func(_, cells []string) { labels.add(key(must(strconv.Atoi(cells[0]))), cells[1]) })
}

// share links one of another hub's files into this one.
func (h *folder) share(from *folder, name string) { check(os.Link(from.path(name), h.path(name))) }

func commonSurname(cells []string, _, truth int) bool {
	if truth%20 == 0 {
		cells[last] = "Smith"
	}
	return true
}

func blankNames(cells []string, row, _ int) bool {
	if row%10 < 3 {
		cells[first] = ""
		cells[middle] = ""
		cells[last] = ""
	}
	return true
}

// claimant is a fifth of the doctors, as a source with no identifiers has them.
func claimant(cells []string, row, _ int) bool {
	cells[npi] = ""
	cells[email] = ""
	cells[last] = strings.ToUpper(cells[last])
	return row%5 == 0
}

// unordered gives the rows keys that are in no order, as a system's generated ones are.
func unordered(cells []string, row, _ int) bool {
	cells[id] = strconv.FormatUint(bits.Reverse64(uint64(row)*0x9e3779b97f4a7c15), 36)
	return true
}

func withoutOnePercent(_ []string, row, _ int) bool { return row%100 != 1 }

func (h *folder) writeSites(rows int) {
	sites := h.newSheet("inbound/crm/sites.csv")
	defer sites.close()
	for _, cells := range h.split(h.feed(rows).HCOs(), rows) {
		sites.add(cells...)
	}
}

// writeLinks gives each doctor a site, and each site but the first an owner. A
// copy has its original's owner, or merging them would tie the hierarchy in loops.
func (h *folder) writeLinks(people, sites int) {
	const sitesPerOwner = 20
	staff := h.newSheet("inbound/crm/staff.csv", "id", "parent")
	owners := h.newSheet("inbound/crm/owners.csv", "id", "parent")
	defer staff.close()
	defer owners.close()
	for row := range people {
		staff.add(strconv.Itoa(row), strconv.Itoa(row%sites))
	}
	for cells := range h.feed(sites).HCOs() {
		if truth, err := strconv.Atoi(cells[len(cells)-1]); err == nil && truth > 0 {
			owners.add(cells[id], strconv.Itoa(truth/sitesPerOwner))
		}
	}
}

const nppesColumns = 330

// writeNPPES writes the doctors of writePeople as NPPES would: 330 quoted
// columns, most of them empty. Only the columns that are mapped have their real names.
func (h *folder) writeNPPES(rows int) {
	file := must(os.Create(h.path("inbound/nppes/npidata.csv")))
	out := bufio.NewWriter(file)
	const practice = "Business Practice Location Address"
	const mailing = "Business Mailing Address"
	names := []string{
		"NPI", "Entity Type Code", "Provider Last Name (Legal Name)", "Provider First Name", "Provider Middle Name",
		"Provider First Line " + practice, "Provider " + practice + " City Name",
		"Provider " + practice + " State Name",
		"Provider " + practice + " Postal Code", "Provider " + practice + " Telephone Number", "Provider Sex Code",
		"Healthcare Provider Taxonomy Code_1", "Provider License Number_1", "Provider License Number State Code_1",
		"Provider First Line " + mailing, "Provider " + mailing + " City Name", "Provider " + mailing + " State Name",
		"Provider " + mailing + " Postal Code", "Provider " + mailing + " Country Code (If outside U.S.)",
	}
	// The real file has room for fifteen licences, and few doctors have more than one.
	const mappedLicences = 5
	for n := 2; n <= mappedLicences; n++ {
		names = append(names, fmt.Sprint("Provider License Number_", n), fmt.Sprint("Provider License Number State Code_", n))
	}
	for len(names) < nppesColumns {
		names = append(names, "Other Column_"+strconv.Itoa(len(names)))
	}
	write := func(cells []string) {
		blanks := strings.Repeat(`,""`, nppesColumns-len(cells))
		must(out.WriteString(`"` + strings.Join(cells, `","`) + `"` + blanks + "\n"))
	}
	write(names)
	everyone := generate.Feed{Seed: h.seed, Rows: withLater(rows)}
	row := header
	for c := range everyone.HCPs() {
		if row != header && row < rows {
			mapped := []string{
				c[npi], "1", c[last], c[first], c[middle], c[street], c[city], c[region], c[postal],
				c[phone], c[gender], c[specialty], "L" + c[id], c[region],
				c[street], c[city], c[region], c[postal], "US",
			}
			unmapped := []string{c[phone], "05/23/2005", "07/08/2007"}
			write(slices.Concat(mapped, make([]string, 2*(mappedLicences-1)), unmapped))
		}
		row++
	}
	check(errors.Join(out.Flush(), file.Sync(), file.Close()))
}
