package runtime_test

import (
	"testing"

	"rules/examples"
	"rules/rulesets"
	"rules/runtime"
)

// BenchmarkFirstSheet is what a start or a reload does: read the rules, and lay out one design.
func BenchmarkFirstSheet(b *testing.B) {
	for name, with := range map[string][]string{"skyships/kestrel.veh": nil, "battletech/manticore.veh": {"battletech-3150"}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				design, err := (&runtime.Library{FS: examples.FS, Builtin: rulesets.FS}).Open(name, with...)
				if err != nil {
					b.Fatal(err)
				}
				result := design.Evaluate()
				result.Problems()
				result.Sheet()
			}
		})
	}
}
