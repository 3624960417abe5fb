package syntax

import "rules/lang/source"

// File is a parsed rule file or design file. Scan gives its comments.
type File struct {
	Source  *source.File
	Stmts   []*Stmt
	Count   int  // of statements at every depth
	Garbled bool // it is not text, so nothing was parsed
}

// Verb says how a statement treats the layers below.
type Verb string

// The verbs.
const (
	Declare  Verb = ""
	Override Verb = "override"
	Amend    Verb = "amend"
	Extend   Verb = "extend"
	Remove   Verb = "remove"
)

// Stmt is one statement. Its span includes its braces.
type Stmt struct {
	source.Place
	Doc  string
	Verb Verb
	Head any // a pointer to one of the types below, which carry their grammar

	Braces bool
	Body   []*Stmt
	Grid   *Grid // a table's rows
}

// Ruleset opens a ruleset.
type Ruleset struct {
	Title   String   `parser:"'ruleset' @@"`
	Extends *Extends `parser:"(','? @@)?"`
}

// Extends names the rulesets below.
type Extends struct {
	Refs []String `parser:"'extends' @@ (',' @@)*"`
}

// Credit says where a ruleset's rules come from.
type Credit struct {
	Text String `parser:"'source' @@"`
}

// Unit declares a unit.
type Unit struct {
	Names   []Name  `parser:"'unit' @@ (',' @@)*"`
	Size    Expr    `parser:"('=' @@)?"`
	Printed *String `parser:"('printed' @@)?"`
}

// Input declares an input or a ruling.
type Input struct {
	Ruling  bool      `parser:"('input' | @'ruling')"`
	Name    Name      `parser:"@@"`
	Label   *String   `parser:"@@?"`
	Type    *TypeName `parser:"(':' @@)?"`
	Range   Expr      `parser:"('in' @@)?"`
	Default Expr      `parser:"('=' @@)?"`
}

// Value declares a value or, with parameters, a function.
type Value struct {
	Path      Path      `parser:"@@"`
	Label     *String   `parser:"@@?"`
	Function  bool      `parser:"(@'('"`
	Params    []Param   `parser:"  (@@ (',' @@)*)? ')')?"`
	LateLabel *String   `parser:"@@?"`
	Type      *TypeName `parser:"(':' @@)?"`
	Formula   Expr      `parser:"('=' @@)?"`
}

// Param is a parameter of a function or column, or a key of a table.
type Param struct {
	Name    Name      `parser:"@@"`
	Type    *TypeName `parser:"(':' @@)?"`
	Default Expr      `parser:"('=' @@)?"`
}

// Set sets a ruling.
type Set struct {
	Name  Name `parser:"'set' @@"`
	Value Raw  `parser:"'=' @@"`
}

// Choice declares a table of names, or adds to one.
type Choice struct {
	Name  Name    `parser:"'choice' @@"`
	Label *String `parser:"@@?"`
	Rows  RawList `parser:"':' @@"`
}

// Table declares or changes a table.
type Table struct {
	Name   Name      `parser:"'table' @@"`
	Label  *String   `parser:"@@?"`
	Type   *TypeName `parser:"(':' @@)?"`
	Keys   []Param   `parser:"('by' @@ (',' @@)*)?"`
	Across *Param    `parser:"('across' @@)?"`
	From   *String   `parser:"('from' @@)?"`
}

// Part declares a part.
type Part struct {
	Name      Name    `parser:"'part' @@"`
	Label     *String `parser:"@@?"`
	Like      *Name   `parser:"('like' @@)?"`
	Key       *Name   `parser:"('by' @@)?"`
	LateLabel *String `parser:"@@?"`
}

// Option declares an option.
type Option struct {
	Name  Name    `parser:"'option' @@"`
	Label *String `parser:"@@?"`
}

// When declares what holds while a condition does.
type When struct {
	Name  Name    `parser:"'when' @@"`
	Label *String `parser:"@@?"`
	Cond  Expr    `parser:"':' @@"`
}

// Check declares a construction rule, or advice.
type Check struct {
	Warn    bool    `parser:"('require' | @'warn')"`
	Path    Path    `parser:"@@"`
	Label   *String `parser:"@@?"`
	Cond    Expr    `parser:"':' @@"`
	Message Expr    `parser:"('else' @@)?"`
}

// Note is rule text for the sheet.
type Note struct {
	Text Expr `parser:"'note' @@"`
}

// Sheet holds sections or, after remove, names one.
type Sheet struct {
	Title *String `parser:"'sheet' @@?"`
}

// Section is one line of a sheet.
type Section struct {
	Title String `parser:"@@ ':'"`
	Items []Item `parser:"@@ (',' @@)*"`
}

// Modifier changes a value from outside its formula. Only one of Verb and Op is set.
type Modifier struct {
	Verb   *Name   `parser:"((?= ('raise' | 'lower' | 'round') Word) @@)?"`
	Target Path    `parser:"@@"`
	Op     string  `parser:"(@('+=' | '-=' | '*=' | '/=' | 'becomes') | 'at' @('least' | 'most'))?"`
	Way    string  `parser:"@('up' | 'down')?"`
	Link   string  `parser:"@('by' | 'to')?"`
	Amount *Amount `parser:"@@?"`
}

// Amount is a modifier's formula.
type Amount struct {
	Formula Expr `parser:"(?= ~EOF) @@"`
}

// Target names what is amended or removed.
type Target struct {
	Kind string   `parser:"((?= Word Word) @Word)?"`
	Path Path     `parser:"@@"`
	Keys *RawList `parser:"('[' @@ ']')?"`
}

// Example is a design with expectations. Its body holds a design's statements.
type Example struct {
	Part *Name  `parser:"'example' @@?"`
	Name String `parser:"@@"`
}

// Expect is one expectation of an example.
type Expect struct {
	Problem string `parser:"'expect' ((?= ('broken' | 'warning') Word) @Word"`
	Rule    Path   `parser:"  @@"`
	Cond    Expr   `parser:"| @@"`
	About   Expr   `parser:"  ('~' @@)?)"`
}

// Design opens a design file.
type Design struct {
	Part Name    `parser:"'design' @@"`
	Name *String `parser:"@@?"`
}

// Use names a design's rulesets.
type Use struct {
	Refs []String `parser:"'use' @@ (',' @@)*"`
}

// Waive excuses a rule.
type Waive struct {
	Rule   Path   `parser:"'waive' @@"`
	Reason String `parser:"@@"`
}

// Choose is a design's line that sets an input, switches an option or holds inner parts.
type Choose struct {
	Count  *Count  `parser:"@@?"`
	Target []Step  `parser:"@@ ('.' @@)*"`
	Value  *Raw    `parser:"( '=' @@"`
	From   *String `parser:"| 'from' @@"`
	First  *Raw    `parser:"| @@ )?"`
}

// Count is how many of an inner part are held.
type Count struct {
	Digits Number `parser:"@@ ('x' | '*')"`
}

// Step is one name of an address such as plate[bow].points.
type Step struct {
	Name Name     `parser:"@@"`
	Key  *RawList `parser:"('[' @@ ']')?"`
}

// Header is a header cell of a table. Its name may be several words.
type Header struct {
	Words   []Name    `parser:"@@+"`
	Label   *String   `parser:"@@?"`
	Params  []Param   `parser:"('(' @@ (',' @@)* ')')?"`
	Type    *TypeName `parser:"(':' @@)?"`
	Default *Raw      `parser:"('=' @@)?"`
}

// PathOf returns the path to what the head of a rule file's statement declares, amends or removes by name, or nil.
func PathOf(head any) []Name {
	switch head := head.(type) {
	case *Part:
		return []Name{head.Name}
	case *Option:
		return []Name{head.Name}
	case *When:
		return []Name{head.Name}
	case *Input:
		return []Name{head.Name}
	case *Table:
		return []Name{head.Name}
	case *Choice:
		return []Name{head.Name}
	case *Broken:
		return []Name{head.Name}
	case *Unit:
		return head.Names[:1]
	case *Value:
		return head.Path.Names
	case *Check:
		return head.Path.Names
	case *Target:
		return head.Path.Names
	}
	return nil
}
