package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"rules/runtime"
)

var tones = map[runtime.Severity]Tone{
	runtime.SeverityError: Bad, runtime.SeverityBroken: Bad, runtime.SeverityWarning: Warning, runtime.SeverityWaived: Warning,
}

// Mistakes shows problems in files, each with its source line underlined.
func Mistakes(problems []runtime.Problem) []Block {
	blocks := make([]Block, len(problems))
	for i, p := range problems {
		label := string(p.Severity)
		if p.Severity == runtime.SeverityBroken {
			label = "failed"
		}
		code := Code{{{position(p.Location), Strong}, {label + ": ", tones[p.Severity]}, {inPart(p) + p.Message, Plain}}}
		code = append(code, Excerpt(p.Location, tones[p.Severity])...)
		for _, other := range p.Related {
			code = append(append(code, Say("  "+position(other.Location)+other.Message, Dim)), Excerpt(other.Location, Dim)...)
		}
		if p.Hint != "" {
			code = append(code, Line{{"  hint: ", Changed}, {p.Hint, Plain}})
		}
		blocks[i] = code
	}
	return blocks
}

func position(l runtime.Location) string {
	switch {
	case l.File == "":
		return ""
	case l.Line == 0:
		return l.File + ": "
	}
	return fmt.Sprintf("%s:%d:%d: ", l.File, l.Line, l.Column)
}

func inPart(p runtime.Problem) string {
	if p.Part == "" {
		return ""
	}
	return "in " + p.Part + ", "
}

// Excerpt returns a location's source line, underlined. Of a long line, it shows the part around the place.
func Excerpt(l runtime.Location, tone Tone) Code {
	if strings.TrimSpace(l.Before+l.Text+l.After) == "" {
		return nil
	}
	const around = 70
	before := []rune(Printable(strings.TrimLeft(l.Before, " \t")))
	if len(before) > around {
		before = append([]rune("…"), before[len(before)-around:]...)
	}
	text, number := clip(Printable(l.Text), 2*around), strconv.Itoa(l.Line)
	return Code{
		{{fmt.Sprintf("%5s | ", number), Dim}, {string(before) + text + clip(l.After, around), Plain}},
		{{fmt.Sprintf("%*s | ", max(len(number), 5), ""), Dim}, {strings.Repeat(" ", Width(string(before))) + strings.Repeat("^", max(Width(text), 1)), tone}},
	}
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// Findings lists what a design's rules have to say about it, each with the numbers that made it so.
func Findings(problems []runtime.Problem) List {
	const explained = 50
	var list List
	for _, p := range problems {
		item := Item{Text: Line{{string(p.Severity), tones[p.Severity]}, {strings.TrimRight(" "+p.Rule, " "), Strong}, {": " + inPart(p) + p.Message, Plain}}}
		if p.Severity == runtime.SeverityWaived {
			item.Details = append(item.Details, Say("reason: "+p.Hint, Plain))
		}
		where := p.String()
		if len(list) < explained {
			if numbers := Numbers(p); numbers != "" {
				where = numbers + "  (" + where + ")"
			}
		}
		if where != "" {
			item.Details = append(item.Details, Say(where, Dim))
		}
		list = append(list, item)
	}
	return list
}

// Numbers writes the values that broke a rule: "load = 11 t, tonnage = 5 t".
func Numbers(p runtime.Problem) string {
	var read []string
	for _, n := range p.Numbers() {
		read = append(read, clip(n.Name, 80)+" = "+clip(cmp.Or(n.Value.String(), "nothing"), 80))
	}
	return strings.Join(read, ", ")
}
