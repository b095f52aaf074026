package report

import (
	"bytes"
	"encoding/json"
	"io"
)

// writeJSON encodes a case at a time, since the text of a large run takes far more memory than the run.
func writeJSON(w io.Writer, results *Results) error {
	if len(results.Cases) == 0 {
		return newJSONEncoder(w, "").Encode(results)
	}
	var pending bytes.Buffer
	withoutCases := *results
	withoutCases.Cases = []Case{}
	if err := newJSONEncoder(&pending, "").Encode(withoutCases); err != nil {
		return err
	}
	// The cases are the last field, so this reopens their list.
	pending.Truncate(pending.Len() - len("]\n}\n"))
	const indent = "  "
	encoder := newJSONEncoder(&pending, indent)
	for i := range results.Cases {
		if i > 0 {
			pending.WriteString(",")
		}
		pending.WriteString("\n" + indent)
		if err := encoder.Encode(&results.Cases[i]); err != nil {
			return err
		}
		pending.Truncate(pending.Len() - len("\n"))
		if _, err := pending.WriteTo(w); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, "\n ]\n}\n")
	return err
}

func newJSONEncoder(w io.Writer, prefix string) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, " ")
	return encoder
}
