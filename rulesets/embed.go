// Package rulesets holds the rulesets that are built into the binary.
package rulesets

import "embed"

// FS has one folder for each ruleset.
//
//go:embed */*
var FS embed.FS
