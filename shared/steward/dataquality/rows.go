package dataquality

import (
	"net/mail"

	"github.com/tributary-mdm/tributary/shared/lang/nex"
	"github.com/tributary-mdm/tributary/shared/lang/normal"
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/store/master"
	"github.com/tributary-mdm/tributary/shared/store/record"
)

// everything is what the figures are made from.
var everything = master.Selection{
	Children: master.AllChildren, Fields: master.AllFields, Detail: master.Origins | master.Keys | master.Parents,
}

// row is a row of a table that counts toward some figure.
type row struct {
	index   int
	country string
	// protected rows are of someone who is withheld or masked.
	protected bool
	// A record with one source has one row, which is both its master row and that source's.
	isMaster, isSource bool
	// isDuplicate marks each of a record's sources after the first.
	isDuplicate bool
	// isPending marks a relationship whose parent has not arrived.
	isPending bool
}

// countedRows returns the rows of a table's live records, and its pending ones.
// It relies on each record's master row coming before its contributions.
func countedRows(chunk *master.Chunk, table *master.Table) []row {
	entities := chunk.Entity()
	country, _ := entities.Object.Field(model.PrimaryCountry)
	rows := make([]row, 0, table.Rows)
	var owner int
	var live, hasSource bool
	for i, vid := range table.Owner {
		// Both tables are in order of owner, and an entity's master row is its first.
		for entities.Owner[owner] < vid {
			owner++
		}
		if !entities.Is(owner, master.Master) || !entities.Live(owner) {
			continue
		}
		if table.Is(i, master.Master) {
			live = table.Live(i)
			hasSource = false
		}
		r := row{
			index: i, country: entities.Fields[country.Index].At(owner), protected: entities.Protection(owner) != 0,
			isMaster: live && table.Is(i, master.Master), isSource: live && isActiveSource(table, i),
			isPending: table.Is(i, master.Pending),
		}
		r.isDuplicate = r.isSource && hasSource
		hasSource = hasSource || r.isSource
		if r.isMaster || r.isSource || r.isPending {
			rows = append(rows, r)
		}
	}
	return rows
}

func isActiveSource(table *master.Table, row int) bool {
	status := table.KeyStatus.At(row)
	active := status == "" || status == model.Active
	return active && table.Is(row, master.Source) && table.System.At(row) != record.Steward
}

// validator checks what a load lets through: it has already refused bad dates, numbers and codes.
type validator struct{ normaliser normal.Normaliser }

func (v *validator) isValid(field *model.Field, value, country string) bool {
	v.normaliser.Country = country
	if record.IsPlaceholder(&v.normaliser, field, value) {
		return false
	}
	switch field.Name {
	case model.NPI:
		return nex.IsNPI(value)
	case "email_1__v":
		address, err := mail.ParseAddress(value)
		return err == nil && address.Address == value
	}
	return true
}
