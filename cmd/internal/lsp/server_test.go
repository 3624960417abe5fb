package lsp

import (
	"fmt"
	"strings"
	"testing"

	"rules/runtime"
)

func TestWhatIsNotUnderstoodEndsNothing(t *testing.T) {
	var in, out strings.Builder
	for _, message := range []string{
		`"id":1,"method":"initialize","params":{"capabilities":{}}`,
		`"method":"$/cancelRequest","params":{"id":1}`,
		`"method":"$/unheardOf"`,
		`"id":2,"method":"textDocument/rename","params":{}`,
		`"id":3,"method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:x"},"position":{"line":3,"character":1}}`,
		`"id":4,"method":"shutdown"`,
		`"method":"exit"`,
	} {
		message = `{"jsonrpc":"2.0",` + message + `}`
		fmt.Fprintf(&in, "Content-Length: %d\r\n\r\n%s", len(message), message)
	}
	if err := Serve(t.Context(), strings.NewReader(in.String()), &out, runtime.OnDisk(t.TempDir(), nil, nil), "test"); err != nil {
		t.Error(err)
	}
	for _, want := range []string{`"id":2,"error"`, `"id":3,"result":null`, `"id":4,"result":null`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s", want, out.String())
		}
	}
}
