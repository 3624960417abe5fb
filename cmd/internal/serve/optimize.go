package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"html/template"
	"math/big"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"rules/cmd/internal/edit"
	"rules/cmd/internal/optimize"
	"rules/lang/model"
	"rules/runtime"
	"rules/stdlib/num"
)

// searchForm is the Optimize tab: what to vary, and to what end. It has one more row to vary than are filled in.
type searchForm struct {
	Rows     []varyRow
	Goals    []goalRow
	Where    string
	Formulas []choice // to offer as goals
	Size     string   // how many designs there are to try; empty until the search is whole
	Problems []runtime.Problem
}

type varyRow struct {
	Number  int
	Choices []choice
	Values  string
	Hint    string
	Filled  bool
}

type goalRow struct {
	Number   int
	Formula  string
	Maximize bool
}

// mostVaried is far more than any search could finish.
const mostVaried = 30

func (v view) at(key string, number int) string {
	return strings.TrimSpace(v[key+" "+strconv.Itoa(number)])
}

// maximizes says which way a goal points. The second starts as the least, since it is most often a price.
func (v view) maximizes(goal int) bool {
	return cmp.Or(v.at("way", goal), []string{"most", "least"}[goal]) == "most"
}

func (v view) query() (q optimize.Query) {
	for i := range mostVaried {
		if address, values := v.at("vary", i), v.at("values", i); address != "" {
			q.Vary = append(q.Vary, strings.TrimSuffix(address+"="+values, "="))
		}
	}
	for i := range 2 {
		if formula := v.at("goal", i); formula != "" {
			q.Goals = append(q.Goals, optimize.Goal{Formula: formula, Maximize: v.maximizes(i)})
		}
	}
	if where := strings.TrimSpace(v["where"]); where != "" {
		q.Where = []string{where}
	}
	return q
}

// SearchForm builds the tab from the view, and checks the search that it describes.
func (b *bench) SearchForm() *searchForm {
	v := b.Draft.View
	form, variable := &searchForm{Where: v["where"]}, b.Form.Root.variable([]choice{{Text: model.Dash}})
	last := -1
	for i := range mostVaried {
		if v.at("vary", i) != "" {
			last = i
		}
	}
	for i := range min(last+2, mostVaried) {
		row := varyRow{Number: i, Choices: slices.Clone(variable), Values: v.at("values", i), Filled: v.at("vary", i) != "", Hint: "such as 0..4"}
		if at := slices.IndexFunc(row.Choices, func(c choice) bool { return c.Value == v.at("vary", i) }); at >= 0 {
			row.Choices[at].Selected = true
		} else {
			row.Choices = append(row.Choices, choice{v.at("vary", i), v.at("vary", i), true}) // its part has gone
		}
		if c := b.Form.fields[v.at("vary", i)]; c != nil && (c.Control != "box" || c.Low.Exists() && c.High.Exists()) {
			row.Hint = "every value"
		}
		form.Rows = append(form.Rows, row)
	}
	for i := range 2 {
		form.Goals = append(form.Goals, goalRow{i, v.at("goal", i), v.maximizes(i)})
	}
	for _, section := range b.Sheet.Sections {
		for _, l := range section.Lines {
			if l.Numeric && l.Part() == "" && l.Formula() != "" {
				form.Formulas = append(form.Formulas, choice{Value: l.Formula(), Text: l.Label})
			}
		}
	}
	if q := v.query(); q.Vary != nil && q.Goals != nil {
		search, err := optimize.New(b.result.Design(), q)
		if form.Problems = runtime.Problems(err); err == nil {
			form.Size = num.Group(search.Size().String())
		}
	}
	return form
}

// variable appends what a search can vary in a part and in those that it holds.
func (p *part) variable(choices []choice) []choice {
	prefix := ""
	if p.holder != nil {
		prefix = p.Name + " (" + strings.ToLower(p.Scope.Def.Title()) + "): "
		if p.Key == nil {
			choices = append(choices, choice{Value: p.Address, Text: prefix + "how many"})
		}
	}
	for _, input := range p.Fields {
		if t := input.Def.Type; input.Available && input.Def != p.Scope.Key && (t.Is(model.Number) || t.Is(model.Bool) || t.Is(model.RowOf)) {
			choices = append(choices, choice{Value: input.Address, Text: prefix + input.Def.Title()})
		}
	}
	for _, k := range p.Kinds {
		for _, held := range k.Held {
			choices = held.variable(choices)
		}
	}
	return choices
}

// searchReport is how far a search has come or, with an Outcome, what it found.
type searchReport struct {
	Tried, Size string
	Share       float64
	Left        string

	*optimize.Outcome
	Legal    string
	Plot     template.HTML
	Columns  []figure
	Rows     []candidateRow
	Problems []runtime.Problem
}

type candidateRow struct {
	Cells []figure
	Text  string // of the design, with the candidate's settings
}

// search runs the optimizer on a draft, and streams reports as lines of JSON. It takes every
// core, so a new search stops the last. One that is stopped reports the best so far.
func (s *server) search(w http.ResponseWriter, r *http.Request) {
	var asked request
	f := s.folder()
	if !readRequest(w, r, f, &asked) {
		return
	}
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	if earlier := s.stopSearch.Swap(&stop); earlier != nil {
		(*earlier)()
	}
	if asked.Action.Op == "stop" {
		return
	}
	w.Header().Set("Content-Type", "application/jsonl")
	send := func(report searchReport) {
		html, err := render("search", report)
		if err != nil {
			html = template.HTMLEscapeString(err.Error())
		}
		_ = json.NewEncoder(w).Encode(html) // if the page has gone, ctx ends
		_ = http.NewResponseController(w).Flush()
	}
	p := s.parse(f, &asked.Draft)
	if p.problems != nil {
		send(searchReport{Problems: p.problems})
		return
	}
	search, err := optimize.New(p.design, asked.Draft.View.query())
	if err != nil {
		send(searchReport{Problems: runtime.Problems(err)})
		return
	}
	done, started := make(chan *optimize.Outcome), time.Now()
	go func() { done <- search.Run(ctx) }()
	for ticks := time.Tick(200 * time.Millisecond); ; {
		select {
		case <-ticks:
			send(progressOf(search, time.Since(started)))
		case outcome := <-done:
			send(resultOf(search, outcome, asked.Draft.Text, p.design))
			return
		}
	}
}

func progressOf(search *optimize.Search, elapsed time.Duration) searchReport {
	tried := new(big.Int).SetUint64(search.Tried())
	report := searchReport{Tried: num.Group(tried.String()), Size: num.Group(search.Size().String())}
	report.Share, _ = new(big.Rat).SetFrac(tried, search.Size()).Float64()
	switch left := elapsed.Seconds() * (1 - report.Share) / report.Share; {
	case tried.Sign() == 0:
	case left < time.Hour.Seconds():
		report.Left = "about " + (time.Duration(left+1) * time.Second).String() + " left"
	default:
		report.Left = "too many to finish within an hour, so vary less"
	}
	return report
}

func resultOf(search *optimize.Search, outcome *optimize.Outcome, text string, design *runtime.Design) searchReport {
	report := progressOf(search, 0)
	report.Outcome, report.Legal, report.Problems = outcome, num.Group(strconv.FormatUint(outcome.Kept, 10)), runtime.Problems(outcome.Failure)
	report.Plot = template.HTML(outcome.Plot()) //nolint:gosec // Plot escapes its labels
	for _, candidate := range outcome.Best {
		var row candidateRow
		for _, v := range slices.Concat(candidate.Scores, candidate.Settings) {
			if !slices.ContainsFunc(row.Cells, func(cell figure) bool { return cell.Label == v.Name }) {
				row.Cells = append(row.Cells, figure{Label: v.Name, Text: v.Value.String(), Numeric: v.Value.IsNumber()})
			}
		}
		if file := edit.New(text, design); candidate.Apply(file) == nil {
			row.Text = file.String()
		}
		report.Columns, report.Rows = row.Cells, append(report.Rows, row)
	}
	return report
}
