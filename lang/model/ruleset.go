// Package model is a checked ruleset: what the checker hands to the evaluator.
// Nothing in it changes once it is loaded, so goroutines share it freely.
package model

import (
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"rules/lang/load"
	"rules/lang/source"
	"rules/stdlib/num"
	"rules/stdlib/unit"
)

// Ruleset is a stack of layers, merged and checked.
type Ruleset struct {
	Layers []*load.Layer
	Top    *Scope
	Tables []*Table
	Units  map[string]*UnitName // its own, by the key of each spelling
	Uses   []Use                // every mention of a declaration in its rules

	formulas atomic.Int32
}

// UnitName is one spelling of a unit.
type UnitName struct {
	Origin
	Name string
	Def  *unit.Def
}

// Use is a mention of a declaration. One of its pointers is set.
type Use struct {
	Place  source.Place
	Def    *Def
	Column *Column
	Row    *Row
}

// Origin is where something was written.
type Origin struct {
	Place source.Place
	Layer *load.Layer
	Doc   string
}

// Scope is what one frame of values holds: the top of a ruleset, a part, a function's
// call, or a table cell's parameters. Each of its Slots is computed at most once in a frame.
type Scope struct {
	Def    *Def // the part or function; nil for any other scope
	Parent *Scope
	Depth  int
	Block  *Block
	Slots  []*Def
	ByPath map[string]*Def // the named slots and functions, by lower-case Path

	Params []*Def
	Result *Def // of a function with a formula

	Inputs []*Def // with options and rulings
	Values []*Def // with whens
	Parts  []*Def
	Checks []*Check
	Notes  []*Note
	Sheet  []*Section
	// OwnSheet is false if Sheet merely lists everything.
	OwnSheet bool

	Key  *Def   // the input that a part is held by, or nil
	Like *Scope // the part that this one started from, or nil
}

// Block is the names between one pair of braces.
type Block struct {
	Def     *Def // what the braces belong to; nil at the top
	Parent  *Block
	Scope   *Scope
	Guard   *Def // the option or when that must be on, or nil
	Members map[string]*Def
	Order   []*Def
}

// DefKind says what a Def declares.
type DefKind uint8

// The kinds of declaration. A Hidden one is in no block: a formula below an override, or a function's result.
const (
	Value DefKind = iota
	Input
	Option
	Ruling
	When
	Function
	Part
	TableName
	Param
	LoopVar
	Hidden
)

func (k DefKind) String() string {
	return [...]string{"value", "input", "option", "ruling", "when", "function", "part", "table", "parameter", "loop variable", "value"}[k]
}

// Def is a named declaration.
type Def struct {
	Origin  // its Place is that of its name
	Kind    DefKind
	Name    string
	Path    string // from its scope: sheathed.colour
	Label   string
	Stmt    source.Place
	Type    Type
	Scope   *Scope // that holds it
	Slot    int
	Guard   *Def     // while this is off, the value is none and an option is off
	Formula *Formula // or an input's default
	Range   *Formula // of an input: an Interval or a list
	Default any      // of a parameter, or nil
	Random  bool

	// Base holds the formula or the design's choice, where modifiers or a guard stand between that and the value.
	Base      *Def
	IsBase    bool
	Modifiers []*Modifier // by step
	Below     *Def        // what it overrode

	Inner *Block // of a part, function, option or when; nil for a part that is never held
	Table *Table
}

// Unmodified returns the def whose slot takes the formula's value or the design's choice.
func (d *Def) Unmodified() *Def {
	if d.Base != nil {
		return d.Base
	}
	return d
}

// Title returns the label or, failing that, the name as a heading: "Hull weight".
func (d *Def) Title() string {
	if d.Label != "" {
		return d.Label
	}
	return Heading(d.Name)
}

// Heading turns a name into words.
func Heading(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + strings.ReplaceAll(name[size:], "_", " ")
}

// IsLike reports whether a part of scope s can stand where one of other is expected.
func (s *Scope) IsLike(other *Scope) bool {
	for ; s != nil; s = s.Like {
		if s == other || s.Def != nil && other.Def != nil && s.Def.Place == other.Def.Place {
			return true
		}
	}
	return false
}

// FirstInput returns the input that the word after a held part's name sets, or nil.
func (s *Scope) FirstInput() *Def {
	if s.Key != nil {
		return s.Key
	}
	for _, input := range s.Inputs {
		if input.Kind == Input {
			return input
		}
	}
	return nil
}

// Step is a stage of applying modifiers. They apply in this order.
type Step uint8

// The steps.
const (
	Becomes Step = iota
	Adds
	Raises
	Multiplies
	AtLeast
	AtMost
	Rounds
)

// Modifier changes a value while its block is on.
type Modifier struct {
	Origin
	Step     Step
	Inverse  bool          // -=, lower or /=
	Way      num.Direction // of rounding
	Amount   *Formula
	Block    *Block
	Route    []*Def   // the inner parts that lead from the target's scope to the block's
	Replaced []Origin // what it overrode, latest first
}

// Check is a construction rule, or advice.
type Check struct {
	Origin
	Path     string // from its scope: sheathed.wooden
	Label    string
	Warn     bool
	Guard    *Def
	Cond     *Formula
	Message  *Formula // may be nil
	Replaced []Origin
}

// Note is rule text for the sheet.
type Note struct {
	Origin
	Guard *Def
	Text  *Formula
}

// Section is a titled part of a sheet.
type Section struct {
	Title string
	Items []*Item
}

// Item is one thing that a sheet shows. If Formula is a list of parts, they are
// shown as a table of Columns or, with none, each by its own sheet.
type Item struct {
	Label    string
	Formula  *Formula
	Format   Format
	Headline bool
	Guard    *Def
	If       *Formula
	Part     *Scope
	Columns  []*Item
}

// Formula is a checked formula, to be evaluated in a frame of its scope.
type Formula struct {
	Origin
	ID    int // small, and unique within the ruleset
	Scope *Scope
	Root  *Expr
}

// NewFormula numbers a formula. It is safe to call on a shared ruleset.
func (r *Ruleset) NewFormula(origin Origin, scope *Scope, root *Expr) *Formula {
	return &Formula{origin, int(r.formulas.Add(1)), scope, root}
}
