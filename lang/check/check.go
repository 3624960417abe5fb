// Package check turns layered declarations into a model: it resolves names, types and
// units, builds tables, finds cycles, and works out what depends on a roll.
//
// Declarations are entered first, so that order cannot matter. A value without a declared
// type is then checked on demand, when a formula first needs its type. A formula with a
// mistake gets the type Any, which fits everywhere, so that each mistake is reported once.
package check

import (
	"rules/lang/layer"
	"rules/lang/load"
	"rules/lang/model"
	"rules/lang/source"
	"rules/lang/syntax"
)

type checker struct {
	rules *model.Ruleset
	log   *source.Log
	uses  []model.Use

	pending   map[*model.Def]*pending
	defs      []*model.Def // the keys of pending, in order
	inferring []*model.Def // whose types are being worked out, outermost first
	blocks    []declaredBlock
	scopes    []*model.Scope
	tables    []*table
	columns   map[*model.Column]*column
	units     map[string]*layer.Item // declared, by the key of each spelling
	later     []func()               // checks that need every type
	plain     []plainUse
	depth     int
	cells     int // made for all tables
	tableWork int
	rowLists  map[*model.Table]*model.List
}

// Ruleset merges and checks layers. The model is usable only if no error was logged.
func Ruleset(layers []*load.Layer, log *source.Log) *model.Ruleset {
	c := newChecker(&model.Ruleset{Layers: layers, Units: map[string]*model.UnitName{}}, log)
	top := layer.Merge(layers, log)
	c.declareUnits(top)
	c.rules.Top = c.newScope(nil, nil)
	c.declareBlock(top, c.rules.Top.Block)
	c.buildTables()
	c.declareTypes()
	modifiers := c.aimModifiers()
	for i := 0; i < len(c.defs); i++ { // `original` adds to the list
		c.define(c.defs[i])
	}
	for _, t := range c.tables {
		c.checkCells(t)
	}
	for _, m := range modifiers {
		c.checkModifier(m)
	}
	for _, b := range c.blocks {
		c.checkStatements(b)
	}
	c.defineInputs()
	c.traceRolls()
	for _, scope := range c.scopes {
		c.defaultSheet(scope)
	}
	c.finish()
	c.warnOfShadows()
	c.rules.Uses = c.uses
	return c.rules
}

func newChecker(rules *model.Ruleset, log *source.Log) *checker {
	return &checker{rules: rules, log: log, pending: map[*model.Def]*pending{}, columns: map[*model.Column]*column{}, rowLists: map[*model.Table]*model.List{}}
}

func (c *checker) finish() {
	for _, check := range c.later {
		check()
	}
	for _, use := range c.plain {
		if use.formula.Root.Random {
			c.log.Errorf(use.formula.Place, "this depends on a roll, so it cannot be %s", use.as).Hintf("use `mean(…)` or `chance(…)` of it")
		}
	}
}

// plainUse is a formula that must not depend on a roll.
type plainUse struct {
	formula *model.Formula
	as      string
}

// Formula checks a formula that is no part of the ruleset, such as --show gives, as if it stood in
// a part. It changes nothing in the ruleset. The formula runs in a frame of its own inside the part's.
func Formula(rules *model.Ruleset, part *model.Scope, file *source.File, formula syntax.Expr, log *source.Log) *model.Formula {
	c := newChecker(rules, log)
	scope := c.newScope(nil, part.Block)
	f := c.formula(env{block: scope.Block, file: file}, formula, nil)
	annotate(f.Root)
	c.finish()
	return f
}

// env is where a formula stands.
type env struct {
	block    *model.Block
	file     *source.File
	layer    *load.Layer // nil outside the ruleset
	via      []layer.Via
	loops    []*model.Def
	original func() *model.Expr // nil if nothing was overridden
	column   *model.Column      // whose cell this is
}

func envOf(w layer.Written, block *model.Block) env {
	return env{block: block, file: w.File, layer: w.Layer, via: w.Via}
}

func (in env) at(node syntax.Expr) source.Place { return in.file.At(node.Range()) }

// formula checks a whole formula, and converts it to the wanted type if there is one.
func (c *checker) formula(in env, node syntax.Expr, want *model.Type) *model.Formula {
	var root *model.Expr
	if want == nil {
		root = c.expr(in, node, nil)
	} else {
		root = c.typed(in, node, *want)
	}
	return c.rules.NewFormula(model.Origin{Place: in.at(node), Layer: in.layer}, in.block.Scope, root)
}

// typed checks a formula that must have a type.
func (c *checker) typed(in env, node syntax.Expr, want model.Type) *model.Expr {
	return c.convert(in, c.expr(in, node, &want), want)
}

var (
	anything  = model.Type{}
	number    = model.Type{Kind: model.Number}
	yesOrNo   = model.Type{Kind: model.Bool}
	textType  = model.Type{Kind: model.Text}
	diceType  = model.Type{Kind: model.Dice}
	zeroType  = model.Type{Kind: model.Number, Zero: true}
	wholeType = model.Type{Kind: model.Number, Whole: true}
)

func rowOf(t *model.Table) model.Type { return model.Type{Kind: model.RowOf, Table: t} }

func partOf(s *model.Scope) model.Type { return model.Type{Kind: model.PartOf, Scope: s} }

func constant(value any, t model.Type) *model.Expr {
	return &model.Expr{Op: model.Const, Type: t, Value: value}
}

// nothing stands for none, and for a formula whose mistake has been reported.
func nothing() *model.Expr { return constant(model.None, anything) }

func operation(op model.Op, t model.Type, args ...*model.Expr) *model.Expr {
	return &model.Expr{Op: op, Type: t, Args: args}
}
