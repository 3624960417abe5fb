package cli

import (
	"fmt"
	"slices"
	"strings"

	"rules/cmd/internal/report"
	"rules/lang/syntax"
	"rules/runtime"
)

// move is one thing about an example that a layer changes.
type move struct{ what, was, now string }

// explainMoves fills in the moves of each example that fails under the layers and passes without them.
func explainMoves(library *runtime.Library, target string, outcomes []outcome) {
	plain, own, err := loadTarget(library, target, nil)
	if err != nil {
		return // it needs the layers to load, so there is nothing to compare with
	}
	var stmts []*syntax.Stmt
	for _, file := range plain.Model().Layers[own].Files {
		stmts = append(stmts, file.Stmts...)
	}
	stmts = slices.DeleteFunc(stmts, func(stmt *syntax.Stmt) bool {
		_, isExample := stmt.Head.(*syntax.Example)
		return !isExample || stmt.Body == nil
	})
	for i, before := range plain.Examples(own) {
		if outcomes[i].failures != nil && before.Run() == nil {
			outcomes[i].moves = movesOf(stmts[i], before, outcomes[i])
		}
	}
}

func movesOf(example *syntax.Stmt, before *runtime.Example, after outcome) (moves []move) {
	if after.Design == nil {
		return []move{{"the example", "loads", after.failures[0].Message}}
	}
	was, now := before.Design.Evaluate(), after.Design.Evaluate()
	for _, stmt := range example.Body {
		line, column := stmt.Position()
		failed := slices.ContainsFunc(after.failures, func(p runtime.Problem) bool { return p.File == stmt.File.Name && p.Line == line && p.Column == column })
		if expect, ok := stmt.Head.(*syntax.Expect); ok && failed && expect.Cond != nil {
			moves = append(moves, moveOf(stmt, expect.Cond, was, now))
		}
	}
	for _, p := range slices.Concat(was.Problems(), now.Problems()) {
		m := move{"rule " + p.Rule, standing(was, p.Rule), standing(now, p.Rule)}
		if p.Rule == "" {
			m = move{"the design", "evaluates", p.Message}
		}
		if m.was != m.now && !slices.Contains(moves, m) {
			moves = append(moves, m)
		}
	}
	return moves
}

// moveOf shows the side of a comparison that has changed or, failing that, the whole condition.
func moveOf(stmt *syntax.Stmt, cond syntax.Expr, was, now *runtime.Result) (m move) {
	subjects := []syntax.Expr{cond}
	if compare, ok := cond.(*syntax.Binary); ok && compare.Op != "and" && compare.Op != "or" {
		subjects = []syntax.Expr{compare.X, compare.Y, cond}
	}
	for _, subject := range subjects {
		text := stmt.File.At(subject.Range()).Text()
		a, errA := was.Eval(text)
		b, errB := now.Eval(text)
		if m = (move{strings.Join(strings.Fields(text), " "), a.String(), b.String()}); m.was == m.now {
			m.was, m.now = a.InFull(), b.InFull()
		}
		if errA == nil && errB != nil {
			m.now = runtime.Problems(errB)[0].Message
		}
		if errA == nil && m.was != m.now {
			break
		}
	}
	return m
}

// standing says how a design fares under a rule.
func standing(r *runtime.Result, rule string) string {
	if i := slices.IndexFunc(r.Problems(), func(p runtime.Problem) bool { return p.Rule == rule }); i >= 0 {
		return string(r.Problems()[i].Severity)
	}
	return "met"
}

func movesTable(outcomes []outcome) report.Table {
	table := report.Table{Header: []string{"Example", "What moved", "Was", "Now"}}
	for _, o := range outcomes {
		for i, m := range o.moves {
			name := o.Name
			if i > 0 {
				name = ""
			}
			table.Rows = append(table.Rows, []report.Line{
				report.Say(name, report.Strong), report.Say(m.what, report.Plain), report.Say(m.was, report.Plain), report.Say(m.now, report.Changed),
			})
		}
	}
	return table
}

func appendMovesJSON(b []byte, moves []move) []byte {
	b = append(b, '[')
	for i, m := range moves {
		if i > 0 {
			b = append(b, ',')
		}
		b = fmt.Appendf(b, `{"what":%s,"was":%s,"now":%s}`, quoted(m.what), quoted(m.was), quoted(m.now))
	}
	return append(b, ']')
}

func quoted(text string) []byte { return runtime.AppendJSONString(nil, text) }
