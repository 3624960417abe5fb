package model

import "rules/lang/source"

// Op is the operation of an Expr.
type Op uint8

// The operations, with what each uses besides Args.
const (
	Const  Op = iota // Value
	Read             // Def, in the frame Up holders out
	Self             // the frame Up holders out
	Member           // Def of the part or call Args[0]
	Call             // the function Def of the frame Args[0], with Args[1:]
	Cell             // Column of the row Args[0], with Args[1:]
	Lookup           // the row of Table with the keys Args
	Named            // the row of Table that has the name of Args[0]
	Keyed            // the part in Args[0] whose key is Args[1]

	Add
	Sub
	Mul
	Div
	Min
	Max
	DiceMath // Value is Add or Mul; a number among Args counts as dice
	Compare  // Value is the operator
	Equal
	In       // Args[0] is in the list or Interval Args[1]
	Interval // an open end is nil
	Not
	And
	Or
	If

	MakeList
	For      // Args[1] for Def in Args[0] if Args[2], which may be nil
	MakeText // Value is a *Template
	Builtin  // Value is its name; carry's Def is `previous`
)

// Expr is a checked formula or a piece of one. Its operands are in the units it needs.
type Expr struct {
	Op    Op
	Type  Type
	Place source.Place // nowhere, for a step that the checker put in
	Args  []*Expr

	Value  any
	Def    *Def
	Up     int
	Table  *Table
	Column *Column

	// Random says that it depends on a roll. Shared says that it reads a name whose
	// value may differ from one reading of this formula to the next in one frame.
	Random, Shared bool
}

// Template is a text with a hole for each argument.
type Template struct {
	Pieces  []string
	Formats []Format
}

// Is reports whether e calls the built-in function with one of these names.
func (e *Expr) Is(names ...string) bool {
	for _, name := range names {
		if e.Op == Builtin && e.Value == name {
			return true
		}
	}
	return false
}

// Walk calls visit on e and, while that returns true, on what is under it.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if e != nil && visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}
