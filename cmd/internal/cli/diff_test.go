package cli

import (
	"io"
	"testing"
)

func BenchmarkDiffOfTheExamples(b *testing.B) {
	for b.Loop() {
		if status := Main([]string{"diff", "../../../examples/battletech", "--with", "battletech-3150"}, nil, io.Discard, io.Discard); status != allIsWell {
			b.Fatalf("exit status %d", status)
		}
	}
}
