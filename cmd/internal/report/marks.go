package report

import (
	"maps"
	"strings"
)

// Marker marks what differs from one sheet to the next. The zero value has seen none.
type Marker struct {
	earlier, latest map[string]string
	changes         Table
}

// Next starts a sheet, and returns the Mark to lay it out with.
func (m *Marker) Next() Mark {
	m.earlier, m.latest, m.changes = m.latest, map[string]string{}, Table{}
	return func(key, text string) Line {
		for { // two lines of a section may have one label
			if _, taken := m.latest[key]; !taken {
				break
			}
			key += "\n"
		}
		m.latest[key] = text
		switch old, known := m.earlier[key]; {
		case m.earlier == nil || old == text:
			return Say(text, Plain)
		case !known || old == "":
			return Say(text, Changed)
		default:
			line := Line{{old + " → ", Dim}, {text, Changed}}
			label := strings.Join(strings.FieldsFunc(key, func(r rune) bool { return r == '\n' }), ": ")
			m.changes.Rows = append(m.changes.Rows, []Line{Say(label, Plain), line})
			return line
		}
	}
}

// Changes lists the values of the latest sheet that replaced others.
func (m *Marker) Changes() Table { return m.changes }

// Same reports whether the latest sheet has just the values of the one before.
func (m *Marker) Same() bool { return m.earlier != nil && maps.Equal(m.earlier, m.latest) }
