package feed

import (
	"strings"

	"github.com/tributary-mdm/tributary/shared/model"
)

// foreignBooleans has yes and no in other languages, and true and false as Excel saves them there.
// No word is a yes in one language and a no in another.
var foreignBooleans = map[string]bool{
	"ja": true, "nein": false, "nee": false, "nej": false, "nei": false, "wahr": true, "falsch": false,
	"waar": true, "onwaar": false, "sant": true, "falskt": false, "sand": true, "falsk": false,
	"oui": true, "non": false, "vrai": true, "faux": false,
	"sí": true, "sì": true, "si": true, "sim": true, "não": false, "nao": false,
	"verdadero": true, "verdadeiro": true, "vero": true, "falso": false,
	"tak": true, "nie": false, "prawda": true, "fałsz": false, "evet": true, "hayır": false,
	"да": true, "нет": false, "истина": true, "ложь": false,
	"はい": true, "いいえ": false, "是": true, "否": false, "예": true, "아니요": false, "아니오": false,
}

// Boolean reads a cell that says yes or no, in any letter case.
func Boolean(cell string) (value, ok bool) {
	value, ok = model.ParseBoolean(cell)
	if !ok {
		value, ok = foreignBooleans[strings.ToLower(cell)]
	}
	return value, ok
}
