// Package lsp is the language server. It runs the same checker as the command line, over the
// disk with the editor's unsaved text laid on top.
//
// Nothing is cached: each request loads what it needs afresh, so no answer is stale.
// Requests are answered in order, and only diagnostics are worked out in the background.
package lsp

import (
	"context"
	"errors"
	"io"
	"maps"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"rules/lang/format"
	"rules/lang/syntax"
	"rules/runtime"
)

type server struct {
	protocol.UnimplementedServer
	client  protocol.Client
	base    *runtime.Library
	version string
	exit    context.CancelFunc

	mu       sync.Mutex
	buffers  buffers            // replaced at each edit, and never changed
	edited   context.CancelFunc // tells the diagnostics to start again
	shutDown bool
}

// Serve talks to one editor until it says to exit or hangs up. The library must be one of the disk.
func Serve(ctx context.Context, in io.Reader, out io.Writer, library *runtime.Library, version string) error {
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(pipes{in, out}), jsonrpc2.WithCodec(codec{}))
	s := &server{client: protocol.ClientDispatcher(conn), base: library, version: version, exit: exit, buffers: buffers{}, edited: func() {}}
	// protocol.NewServer would handle messages at the same time, and so could swap two edits.
	conn.Go(context.WithoutCancel(ctx), tolerant(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	go s.publishDiagnostics(ctx)
	select {
	case <-conn.Done():
		if err := conn.Err(); !errors.Is(err, io.EOF) {
			return err
		}
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		if !s.shutDown {
			return errors.New("the editor said to exit without a shutdown")
		}
	}
	return nil
}

// tolerant passes over a notification that is not understood, such as $/cancelRequest, whose error would end the connection.
func tolerant(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		result, err := handle(ctx, request)
		if !request.IsCall() {
			return nil, nil
		}
		return result, err
	}
}

type pipes struct {
	io.Reader
	io.Writer
}

func (pipes) Close() error { return nil }

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func (s *server) Initialize(context.Context, *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	const yes = protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "rules", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull)},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`}},
			HoverProvider:      yes, DefinitionProvider: yes, ReferencesProvider: yes, DocumentSymbolProvider: yes, DocumentFormattingProvider: yes,
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, p *protocol.DidOpenTextDocumentParams) error {
	s.edit(p.TextDocument.URI, &p.TextDocument.Text)
	return nil
}

func (s *server) DidChange(_ context.Context, p *protocol.DidChangeTextDocumentParams) error {
	for _, change := range p.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.edit(p.TextDocument.URI, &whole.Text)
		}
	}
	return nil
}

func (s *server) DidClose(_ context.Context, p *protocol.DidCloseTextDocumentParams) error {
	s.edit(p.TextDocument.URI, nil)
	return nil
}

// edit sets the text of a buffer, or closes it. One that has no file yet belongs to no folder, and is passed over.
func (s *server) edit(document uri.URI, text *string) {
	if !document.IsFile() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.buffers = maps.Clone(s.buffers)
	if delete(s.buffers, nameOf(document)); text != nil {
		s.buffers.put(nameOf(document), *text)
	}
	s.edited()
}

// library returns a fresh view of the files, as the editor has them now.
func (s *server) library() (*runtime.Library, buffers) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &runtime.Library{FS: overlay{open: s.buffers}, Dir: s.base.Dir, Path: s.base.Path, Builtin: s.base.Builtin}, s.buffers
}

// open loads a document, and finds a position in it.
func (s *server) open(p protocol.TextDocumentPositionParams) (*document, int) {
	library, _ := s.library()
	d := openDocument(library, nameOf(p.TextDocument.URI)).withModel(syntax.WithoutExamples)
	return d, offsetOf(d.Source.Text, p.Position)
}

func (s *server) Formatting(_ context.Context, p *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	library, _ := s.library()
	file := parseFile(library, nameOf(p.TextDocument.URI)).Source
	text, mistakes := format.Source(file.Path, []byte(file.Text))
	if mistakes != nil || string(text) == file.Text { // the mistakes are already underlined
		return nil, nil
	}
	return []protocol.TextEdit{{Range: rangeOf(file.Whole()), NewText: string(text)}}, nil
}
