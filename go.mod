module rules

go 1.26.8

require (
	github.com/agnivade/levenshtein v1.2.2
	golang.org/x/text v0.44.0
)

require (
	github.com/alecthomas/participle/v2 v2.1.4 // indirect
	github.com/expr-lang/expr v1.18.1 // indirect
)
