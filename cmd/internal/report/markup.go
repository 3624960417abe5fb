package report

import (
	_ "embed" // for the style sheet
	"fmt"
	"html"
	"strings"
)

var markdownEscapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;",
)

func markdownText(text string) string { return markdownEscapes.Replace(Printable(text)) }

func markdownLine(line Line) string {
	var out strings.Builder
	for _, span := range line {
		text := markdownText(span.Text)
		if core := strings.TrimSpace(text); core != "" && span.Tone != Plain && span.Tone != Dim {
			text = strings.Replace(text, core, "**"+core+"**", 1)
		}
		out.WriteString(text)
	}
	return out.String()
}

// markdownStart keeps text at the start of a line from opening a list, a rule or a block of code.
func markdownStart(line Line) string {
	text := strings.TrimSpace(markdownLine(line))
	if rest := strings.TrimLeft(text, "0123456789"); rest != "" && (rest == text && strings.ContainsAny(rest[:1], "-+=") || rest != text && (strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))) {
		return text[:len(text)-len(rest)] + `\` + rest
	}
	return text
}

func writeMarkdown(out *strings.Builder, blocks []Block) {
	for i, block := range blocks {
		if i > 0 {
			out.WriteByte('\n')
		}
		switch b := block.(type) {
		case Heading:
			fmt.Fprintf(out, "%s %s\n", strings.Repeat("#", b.Level), markdownText(b.Text))
		case Paragraph:
			out.WriteString(markdownStart(Line(b)) + "\n")
		case Footer:
			writeMarkdown(out, []Block{Paragraph(b)})
		case Table:
			markdownTable(out, b)
		case List:
			markdownList(out, b, "")
		case Tree:
			markdownList(out, b.list(), "")
		case Code:
			fence := "```"
			for _, line := range b {
				for strings.Contains(line.String(), fence) {
					fence += fence
				}
			}
			out.WriteString(fence + "\n")
			for _, line := range b {
				out.WriteString(Printable(line.String()) + "\n")
			}
			out.WriteString(fence + "\n")
		case Figure:
			writeMarkdown(out, b.Blocks)
		}
	}
}

func markdownList(out *strings.Builder, items List, indent string) {
	for _, item := range items {
		out.WriteString(indent + "- " + markdownStart(item.Text))
		for _, detail := range item.Details {
			out.WriteString("  \n" + indent + "  " + markdownStart(detail))
		}
		out.WriteByte('\n')
		markdownList(out, item.Items, indent+"  ")
	}
}

func markdownTable(out *strings.Builder, t Table) {
	columns := len(t.Header)
	for _, row := range t.Rows {
		columns = max(columns, len(row))
	}
	rule := ""
	for c := range columns {
		if out.WriteString("| "); c < len(t.Header) {
			out.WriteString(markdownText(t.Header[c]) + " ")
		}
		if rule += "|---"; t.right(c) {
			rule += ":"
		}
	}
	out.WriteString("|\n" + rule + "|\n")
	for _, row := range t.Rows {
		for _, cell := range row {
			out.WriteString("| " + markdownLine(cell) + " ")
		}
		out.WriteString("|\n")
	}
}

//go:embed page.css
var styleSheet string

func htmlText(text string) string { return html.EscapeString(Printable(text)) }

func htmlLine(line Line) string {
	var out strings.Builder
	for _, span := range line {
		if span.Tone == Plain {
			out.WriteString(htmlText(span.Text))
		} else {
			fmt.Fprintf(&out, `<span class="%s">%s</span>`, span.Tone, htmlText(span.Text))
		}
	}
	return out.String()
}

const htmlHead = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
%s</style>
`

func writeHTML(out *strings.Builder, d Document) {
	if !d.Continues {
		fmt.Fprintf(out, htmlHead, htmlText(d.Title), styleSheet)
	}
	if htmlBlocks(out, d.Blocks); !d.Unfinished {
		out.WriteString("</html>\n")
	}
}

func htmlBlocks(out *strings.Builder, blocks []Block) {
	for _, block := range blocks {
		switch b := block.(type) {
		case Heading:
			fmt.Fprintf(out, "<h%d>%s</h%[1]d>\n", b.Level, htmlText(b.Text))
		case Paragraph:
			out.WriteString("<p>" + htmlLine(Line(b)) + "</p>\n")
		case Footer:
			htmlBlocks(out, []Block{Paragraph(b)})
		case Table:
			htmlTable(out, b)
		case List:
			htmlList(out, b)
		case Tree:
			htmlList(out, b.list())
		case Code:
			out.WriteString("<pre>")
			for _, line := range b {
				out.WriteString(htmlLine(line) + "\n")
			}
			out.WriteString("</pre>\n")
		case Figure:
			out.WriteString("<figure>" + b.SVG + "</figure>\n")
		}
	}
}

func htmlList(out *strings.Builder, items List) {
	if len(items) == 0 {
		return
	}
	out.WriteString("<ul>\n")
	for _, item := range items {
		out.WriteString("<li>" + htmlLine(item.Text))
		for _, detail := range item.Details {
			out.WriteString("<br>" + htmlLine(detail))
		}
		htmlList(out, item.Items)
		out.WriteString("</li>\n")
	}
	out.WriteString("</ul>\n")
}

func htmlTable(out *strings.Builder, t Table) {
	cell := func(tag string, column int, content string) {
		if out.WriteString("<" + tag); t.right(column) {
			out.WriteString(` class="number"`)
		}
		out.WriteString(">" + content + "</" + tag + ">")
	}
	if out.WriteString("<table>\n"); t.Header != nil {
		out.WriteString("<tr>")
		for c, title := range t.Header {
			cell("th", c, htmlText(title))
		}
		out.WriteString("</tr>\n")
	}
	for _, row := range t.Rows {
		out.WriteString("<tr>")
		for c, line := range row {
			cell("td", c, htmlLine(line))
		}
		out.WriteString("</tr>\n")
	}
	out.WriteString("</table>\n")
}
