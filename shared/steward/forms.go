package steward

import (
	"github.com/tributary-mdm/tributary/shared/model"
	"github.com/tributary-mdm/tributary/shared/reference"
)

// Forms says what a steward may type: each object's fields, and the codes that they take.
type Forms struct {
	Objects []Form `json:"objects"`
	// Codes has the active codes of each reference type. A type that takes any code, or has very many, is left out.
	Codes map[string][]Code `json:"codes"`
}

// Form is an object with the fields that can be corrected.
type Form struct {
	Name   string      `json:"name"`
	Kind   model.Kind  `json:"kind" enum:"entity,child,relationship"`
	Fields []FormField `json:"fields"`
	// Status names the field that says whether a record is active.
	Status string `json:"status"`
}

// FormField is a field that can be corrected.
type FormField struct {
	Name string     `json:"name"`
	Type model.Type `json:"type" enum:"text,number,date,boolean,reference,timestamp"`
	// Codes names a reference field's type.
	Codes    string `json:"codes,omitempty"`
	Multi    bool   `json:"multi,omitempty"`
	Required bool   `json:"required,omitempty"`
}

// Code is a value of a reference field.
type Code struct {
	Code  string `json:"code"`
	Label string `json:"label,omitempty"`
}

// mostCodes is more than anyone would choose among, and keeps the answer small.
const mostCodes = 2000

// Forms returns those of the desk's configuration.
func (d Desk) Forms() Forms {
	forms := Forms{Codes: map[string][]Code{}}
	for _, object := range d.Config.Model().Objects {
		if object.Name != model.CustomKey {
			forms.Objects = append(forms.Objects, formOf(object))
		}
	}
	for _, form := range forms.Objects {
		for _, field := range form.Fields {
			if field.Codes == "" || forms.Codes[field.Codes] != nil {
				continue
			}
			if codes := activeCodes(d.Config.Reference().List(field.Codes)); 0 < len(codes) && len(codes) <= mostCodes {
				forms.Codes[field.Codes] = codes
			}
		}
	}
	return forms
}

func formOf(object *model.Object) Form {
	form := Form{Name: object.Name, Kind: object.Kind, Status: object.Status.Name}
	for _, f := range object.Fields {
		if !f.Managed && !f.Inactive {
			form.Fields = append(form.Fields, FormField{f.Name, f.Type, f.Codes, f.Multi, f.Required})
		}
	}
	return form
}

func activeCodes(list reference.List) []Code {
	var codes []Code
	for _, code := range sortedKeys(list) {
		if !list[code].Inactive {
			codes = append(codes, Code{code, list[code].Label})
		}
	}
	return codes
}
