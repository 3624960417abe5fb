package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"rules/lang/source"
	"rules/lang/syntax"
)

func (s *server) DocumentSymbol(_ context.Context, p *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	library, _ := s.library()
	return protocol.DocumentSymbolSlice(outline(parseFile(library, nameOf(p.TextDocument.URI)).Stmts)), nil
}

func outline(stmts []*syntax.Stmt) (symbols []protocol.DocumentSymbol) {
	for _, stmt := range stmts {
		var name source.Span
		if names := namesOf(stmt); names != nil {
			name = names[0].Through(names[len(names)-1].Span)
		}
		kind, body := symbolKind(stmt.Head), stmt.Body
		switch head := stmt.Head.(type) {
		case *syntax.Example:
			name, body = head.Name.Span, nil
		case *syntax.Sheet:
			name = source.Span{Start: stmt.Start, End: stmt.Start + strings.Index(strings.ToLower(stmt.Text()), "sheet") + len("sheet")}
		case *syntax.Section:
			name = head.Title.Span
		case *syntax.Choose:
			if head.First != nil {
				name = name.Through(head.First.Span)
			}
		}
		if text := strings.TrimSpace(syntax.Unquote(stmt.File.At(name).Text())); text != "" {
			symbols = append(symbols, protocol.DocumentSymbol{
				Name: text, Detail: new(string(stmt.Verb)), Kind: kind, Range: rangeOf(stmt.Place), SelectionRange: rangeOf(stmt.File.At(name)), Children: outline(body),
			})
		}
	}
	return symbols
}

func symbolKind(head any) protocol.SymbolKind {
	switch head := head.(type) {
	case *syntax.Part, *syntax.Target:
		return protocol.SymbolKindClass
	case *syntax.Table, *syntax.Choice:
		return protocol.SymbolKindEnum
	case *syntax.Input, *syntax.Choose:
		return protocol.SymbolKindField
	case *syntax.Option, *syntax.When:
		return protocol.SymbolKindBoolean
	case *syntax.Check:
		return protocol.SymbolKindKey
	case *syntax.Unit:
		return protocol.SymbolKindConstant
	case *syntax.Example, *syntax.Sheet, *syntax.Section:
		return protocol.SymbolKindObject
	case *syntax.Value:
		if head.Function {
			return protocol.SymbolKindFunction
		}
	}
	return protocol.SymbolKindVariable
}
