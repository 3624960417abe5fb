package runtime_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"rules/examples"
	"rules/rulesets"
	"rules/runtime"
)

func skyships() *runtime.Library { return &runtime.Library{FS: examples.FS, Dir: "skyships"} }

func kestrel() *runtime.Result {
	design, err := skyships().Open("kestrel.veh")
	if err != nil {
		log.Fatal(err)
	}
	return design.Evaluate()
}

func Example() {
	library := &runtime.Library{Builtin: rulesets.FS}
	design, err := library.Parse("bridge.veh", `
design bridge "M60 AVLB"
use "silhouette-perks"
span = 18 m
capacity = 13`)
	if err != nil {
		log.Fatal(err)
	}
	result := design.Evaluate()
	recovery, _ := result.Eval("recovery_time(rough)")
	fmt.Println(result.Legal(), recovery)
	// Output: true 16 min
}

func ExampleLibrary_Open() {
	design, err := skyships().Open("kestrel.veh", "./my-table.rules")
	if err != nil {
		log.Fatal(err)
	}
	cost, _ := design.Evaluate().Eval("cost")
	exact, _ := cost.Rat()
	fmt.Println(cost, "=", exact, cost.Unit())
	// Output: 8,073 crowns = 8073/1 crowns
}

func ExampleLibrary_Load() {
	files := fstest.MapFS{"carts.rules": {Data: []byte("ruleset \"Carts\"\nwheels = 4\naxles = weels / 2\n")}}
	_, err := (&runtime.Library{FS: files}).Load("carts.rules")
	for _, p := range runtime.Problems(err) {
		fmt.Printf("%s: %s; %s\n", p.Location, p.Message, p.Hint)
	}
	// Output: carts.rules:3: there is nothing called `weels` here; did you mean `wheels`?
}

func ExampleRuleset_NewDesign() {
	rules, err := skyships().Load("./skyships")
	if err != nil {
		log.Fatal(err)
	}
	design, _ := rules.NewDesign("ship", "Wasp")
	_ = design.Set("tonnage", "10 t")
	gun, _ := design.Add("gun", "Long Nine", 3)
	_ = design.Set(gun+".swivel", "yes")
	for _, p := range design.Evaluate().Problems() {
		fmt.Printf("%s %s: %s\n", p.Severity, p.Rule, p.Message)
	}
	// Output:
	// broken lift: 12.5 t is more than 10 t can lift
	// broken gun.swivel.light: Long Nine is too heavy to swivel
}

func ExampleDesign_EvaluateInto() {
	design := kestrel().Design()
	masts, _ := design.Input("masts")
	speed, _ := design.Formula("speed")
	var result runtime.Result
	for _, text := range []string{"1", "2", "3"} {
		value, _ := masts.Parse(text)
		_ = design.Put(masts, value)
		fmt.Print(design.EvaluateInto(&result).Get(speed), " ")
	}
	// Output: 7 12 17
}

func ExampleResult_Sheet() {
	for _, line := range kestrel().Sheet().Sections[0].Lines[:2] {
		fmt.Println(line.Label, line.Text)
	}
	// Output:
	// Tonnage 50 t
	// Hull Ironwood
}

func ExampleResult_Explain() {
	why, _ := kestrel().Explain("cargo")
	fmt.Println(why.Name, "=", why.Formula, "=", why.Filled, "=", why.Value)
	// Output: cargo = tonnage - load = 50 t - 26.5 t = 23.5 t
}

func ExampleResult_Odds() {
	odds, _ := kestrel().Odds("shot(stern, 2d6).crippled")
	for _, o := range odds[0].Outcomes {
		fmt.Println(o.Value, o.Chance)
	}
	// Output:
	// no 101/108
	// yes 7/108
}
