package runtime_test

import (
	"fmt"
	"testing/fstest"

	"rules/runtime"
)

func ExampleResult_Form() {
	library := &runtime.Library{FS: fstest.MapFS{"carts.rules": {Data: []byte(`ruleset "Carts"
part cart {
  input wheels: whole in 2..8 = 2
  input load: kg in 0..wheels * 100 kg
  option sprung { require stable: wheels >= 4 else "springs need four wheels" }
}`)}}}
	design, _ := library.Parse("cart.veh", "design cart\nuse \"./carts\"\nwheels = 3")
	cart, _ := design.Evaluate().Form()
	for _, field := range cart.Fields {
		fmt.Println(field.Address, field.Value, field.High, field.Missing(), field.Unmet)
	}
	// Output:
	// wheels 3 8 false []
	// load — 300 kg true []
	// sprung no — false [springs need four wheels]
}
