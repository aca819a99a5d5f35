// Package mapping turns a source's parsed rows into valid values of the model's fields.
//
// Map binds the source's map to each input's columns (plan.go), divides the chunks among parts (division.go),
// and surveys them for what only a whole file shows (survey.go). It then converts each
// chunk's rows (chunk.go), runs the rules over them (rules.go), and stages the
// accepted rows as pieces (stage.go), one for each chunk and map entry.
//
// convert.go chooses how each type of field is read. The accepted spellings of
// dates and numbers are in package feed.
package mapping
