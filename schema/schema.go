// Package schema holds the JSON Schema of the plan language. The file is
// generated from the table of verbs in package steps: run make generate.
package schema

import _ "embed"

//go:embed plan.schema.json
var text string

// JSON returns the schema.
func JSON() string { return text }
