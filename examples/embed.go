// Package examples holds the example designs and systems that are built into the binary.
package examples

import "embed"

// FS has one folder for each game.
//
//go:embed */*
var FS embed.FS
