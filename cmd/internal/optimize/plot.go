package optimize

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"rules/runtime"
	"rules/stdlib/num"
)

// The size of a plot, and the edges of the area inside its axes.
const (
	width, height = 640, 380
	left, right   = 90, width - 40
	top, bottom   = 16, height - 52
)

// Plot draws a Pareto front as inline SVG in the colour of the text, with the first goal upwards.
// Each point's data-index is its place in Best. It returns "" unless there is a front.
func (o *Outcome) Plot() string {
	if len(o.Goals) != 2 || len(o.Best) == 0 {
		return ""
	}
	y, x := o.scale(0, bottom, top), o.scale(1, left, right)
	var svg strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	draw(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" style="max-width:100%%;height:auto" font-size="12" fill="currentColor" role="img" aria-label="%[3]s against %[4]s">`,
		width, height, y.title, x.title)
	const grid = `<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" stroke="currentColor" opacity="0.15"/>`
	for _, tick := range x.ticks() {
		draw(grid+`<text x="%.1f" y="%.1f" text-anchor="middle">%s</text>`, x.at(tick), float64(top), x.at(tick), float64(bottom), x.at(tick), bottom+18.0, x.label(tick))
	}
	for _, tick := range y.ticks() {
		draw(grid+`<text x="%.1f" y="%.1f" text-anchor="end">%s</text>`, float64(left), y.at(tick), float64(right), y.at(tick), left-8.0, y.at(tick)+4, y.label(tick))
	}
	draw(`<text x="%d" y="%d" text-anchor="middle" font-weight="600">%s</text>`, (left+right)/2, height-8, x.title)
	draw(`<text transform="translate(14 %d) rotate(-90)" text-anchor="middle" font-weight="600">%s</text>`, (top+bottom)/2, y.title)

	// The line is in steps, since there is no design between two points.
	var path strings.Builder
	for i, c := range o.Best {
		form := "V%.1[2]f H%.1[1]f "
		if i == 0 {
			form = "M%.1[1]f %.1[2]f "
		}
		fmt.Fprintf(&path, form, x.at(floatOf(c.Scores[1])), y.at(floatOf(c.Scores[0])))
	}
	draw(`<path d="%s" fill="none" stroke="#2f86c7" opacity="0.5"/>`, path.String())
	for i, c := range o.Best {
		draw(`<circle cx="%.1f" cy="%.1f" r="4.5" fill="#2f86c7" data-index="%d"><title>%s</title></circle>`,
			x.at(floatOf(c.Scores[1])), y.at(floatOf(c.Scores[0])), i, html.EscapeString(describe(c.Scores)+"\n"+describe(c.Settings)))
	}
	return svg.String() + "</svg>"
}

func describe(values []runtime.Named) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.Name + " = " + v.Value.String()
	}
	return strings.Join(texts, "\n")
}

func floatOf(score runtime.Named) float64 {
	const huge = 1e300
	f, _ := score.Value.Float()
	return max(min(f, huge), -huge)
}

// scale maps one goal's values to an axis, from one round number to another.
type scale struct {
	title           string // escaped
	low, high, step float64
	from, to        float64
}

func (o *Outcome) scale(goal int, from, to float64) scale {
	first, last := o.Best[0].Scores[goal], o.Best[len(o.Best)-1].Scores[goal]
	low, high := min(floatOf(first), floatOf(last)), max(floatOf(first), floatOf(last))
	if margin := max(math.Abs(low)/10, 1); high-low < margin*1e-9 {
		low, high = low-margin, high+margin
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6 {
			step *= factor
		}
	}
	title := first.Name
	if unit := first.Value.Unit(); unit != "" {
		title += " (" + unit + ")"
	}
	return scale{html.EscapeString(title), math.Floor(low/step) * step, math.Ceil(high/step) * step, step, from, to}
}

func (s scale) at(value float64) float64 { return s.from + (s.to-s.from)*(value-s.low)/(s.high-s.low) }

func (s scale) ticks() (ticks []float64) {
	for i := range int(math.Round((s.high-s.low)/s.step)) + 1 {
		ticks = append(ticks, s.low+float64(i)*s.step)
	}
	return ticks
}

func (s scale) label(tick float64) string {
	if math.Abs(tick) >= 1e10 {
		return strconv.FormatFloat(tick, 'g', 6, 64)
	}
	return num.Group(strconv.FormatFloat(tick, 'f', max(-int(math.Floor(math.Log10(s.step))), 0), 64))
}
