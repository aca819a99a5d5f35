package config

// Matching holds match settings by object, then by country or DefaultCountry.
type Matching map[string]map[string]*MatchSettings

// DefaultCountry keys the settings for countries that have none of their own.
const DefaultCountry = "default"

// MatchSettings returns the settings for an object and country: a subscription's
// own if it has any that apply, or else the hub's. False means the built-in ones.
func (c *Config) MatchSettings(own Matching, object, country string) (*MatchSettings, bool) {
	for _, matching := range []Matching{own, c.Match} {
		for _, key := range []string{country, DefaultCountry} {
			if settings, ok := matching[object][key]; ok {
				return settings, true
			}
		}
	}
	return nil, false
}

// MatchSettings says how the records of one object and country are matched.
// Fields are named like last_name__v or addresses__v.postal_code__v.
type MatchSettings struct {
	// Description is for people.
	Description string `json:"description,omitempty"`
	// DataGroups are lists of fields. Only records that agree on a whole list are compared.
	DataGroups [][]string `json:"data_groups,omitempty"`
	// Features are the comparisons that rules use, by name.
	Features map[string]*Feature `json:"features,omitempty"`
	// Filter limits the master records that can be matched.
	Filter Filter `json:"filter,omitzero"`
	// RankedFilters choose among several matches: the earliest group wins.
	RankedFilters []*RankedFilter `json:"ranked_filters,omitempty"`
	// Rules are tried in order.
	Rules []*MatchRule `json:"rules,omitempty"`
	// Learn scores the pairs that no rule decided.
	Learn *Learn `json:"learn,omitempty"`
}

// Feature compares some fields of two records.
type Feature struct {
	// Description is for people.
	Description string `json:"description,omitempty"`
	// Fields are the fields to compare.
	Fields []string `json:"fields" config:"required"`
	// Compare is the comparison.
	Compare Comparison `json:"compare,omitempty"`
	// AtLeast is the least similarity, from 0 to 1, of a graded comparison. The default is 0.9.
	AtLeast float64 `json:"at_least,omitempty"`
	// AtMost is the most edits for edit_distance, in place of a similarity.
	AtMost *int `json:"at_most,omitempty"`
	// Nulls says what a blank value means.
	Nulls Nulls `json:"nulls,omitempty"`
}

// Comparison is a way to compare two values.
type Comparison string

// The comparisons.
const (
	CompareEqual           Comparison = "equal"
	CompareNGram           Comparison = "ngram"
	CompareJaroWinkler     Comparison = "jaro_winkler"
	CompareEditDistance    Comparison = "edit_distance"
	CompareBagOfWords      Comparison = "bag_of_words"
	CompareDoubleMetaphone Comparison = "double_metaphone"
	CompareNYSIIS          Comparison = "nysiis"
	CompareBeiderMorse     Comparison = "beider_morse"
)

// Choices lists the comparisons, the default first.
func (Comparison) Choices() []Comparison {
	return []Comparison{
		CompareEqual, CompareNGram, CompareJaroWinkler, CompareEditDistance,
		CompareBagOfWords, CompareDoubleMetaphone, CompareNYSIIS, CompareBeiderMorse,
	}
}

// Graded reports whether the comparison gives a similarity, not just yes or no.
func (c Comparison) Graded() bool {
	return c == CompareNGram || c == CompareJaroWinkler || c == CompareEditDistance || c == CompareBagOfWords
}

// Nulls says what a feature makes of a blank value.
type Nulls string

// The null modes: abstain, refute, support, and support only two blanks.
const (
	NullsIgnore   Nulls = "ignore"
	NullsStrict   Nulls = "strict"
	NullsWildcard Nulls = "wildcard"
	NullsValue    Nulls = "value"
)

// Choices lists the null modes, the default first.
func (Nulls) Choices() []Nulls { return []Nulls{NullsIgnore, NullsStrict, NullsWildcard, NullsValue} }

// MatchRule matches two records when none of its features refutes and one supports.
type MatchRule struct {
	// Name appears in match logs.
	Name string `json:"name" config:"required"`
	// Description is for people.
	Description string `json:"description,omitempty"`
	// Features names the rule's features.
	Features []string `json:"features" config:"required"`
	// Advice is what to do with a match.
	Advice Advice `json:"advice" config:"required"`
	// Filter replaces the settings' filter for this rule.
	Filter Filter `json:"filter,omitzero"`
}

// Advice says whether a match merges by itself or asks a steward.
type Advice string

// The advice.
const (
	Act Advice = "ACT"
	Ask Advice = "ASK"
)

// Choices lists the advice.
func (Advice) Choices() []Advice { return []Advice{Act, Ask} }

// RankedFilter is a named group of master records.
type RankedFilter struct {
	// Name appears in match logs.
	Name string `json:"name" config:"required"`
	// Where chooses the group's records.
	Where Filter `json:"where" config:"required"`
}

// Learn sets up the learned scorer.
type Learn struct {
	// Fields are the evidence. The scorer chooses their comparisons and, if there are none, data groups.
	Fields []string `json:"fields,omitempty"`
	// ActFrom is the score, in bits, from which a pair merges. The default is 0: even odds.
	ActFrom *float64 `json:"act_from,omitempty"`
	// AskFrom is the score, in bits, from which a steward is asked. The default is -4, or act_from if that is lower.
	AskFrom *float64 `json:"ask_from,omitempty"`
	// AskNamesakes has a steward asked about every pair of one name, whatever its score. It suits screening.
	AskNamesakes bool `json:"ask_namesakes,omitempty"`
}

// Thresholds returns the scores, in bits, from which a pair merges and a steward is asked. l may be nil.
func (l *Learn) Thresholds() (act, ask float64) {
	const usualAsk = -4
	if l != nil && l.ActFrom != nil {
		act = *l.ActFrom
	}
	if l != nil && l.AskFrom != nil {
		return act, *l.AskFrom
	}
	return act, min(act, usualAsk)
}

// Maintenance is a subscription that looks for duplicates within the hub.
type Maintenance struct {
	Subscription
	// Object is the entity to deduplicate.
	Object string `json:"object" config:"required"`
	// Action is what to do with the matches.
	Action Action `json:"action,omitempty"`
	// Where limits the records to look at.
	Where Filter `json:"where,omitzero"`
	// Match overrides the hub's matching.
	Match Matching `json:"match,omitempty"`
	// Logs chooses the match logs to write.
	Logs Logs `json:"logs,omitzero"`
	// Properties are advanced settings.
	Properties Properties `json:"properties,omitzero"`
}

// Action is what a deduplication job does with its matches.
type Action string

// The actions.
const (
	ActionReport Action = "report"
	ActionMerge  Action = "merge"
	ActionReview Action = "review"
)

// Choices lists the actions, the default first.
func (Action) Choices() []Action { return []Action{ActionReport, ActionMerge, ActionReview} }
