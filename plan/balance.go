package plan

import (
	"slices"
	"strings"
)

// mostBalanced is the default of a balance's max, and the most passes that a bundled kernel takes.
const mostBalanced = 100_000

// Balance names the param that sets how much the device does in a plan's overlaps. The command clplan run
// chooses its value by trial runs, and passes that in Settings.Set. Until then the param is Start.
type Balance struct {
	// Param is empty if the plan has no balance, or if the settings give the param's value.
	Param      string
	Start, Max int64
}

func (in *Instance) readBalance(v Value, common *family) (err error) {
	if err := v.Only("param", "max"); err != nil {
		return err
	}
	param := v.Field("param")
	if param.IsNull() {
		return v.Errorf("balance needs a param")
	}
	root := common.plan.root
	if written := root.Field("balance").Field("param"); !written.IsNull() {
		param = written // so that the slip $passes is reported here, and not at the value that it stands for
	}
	names := root.Field("params").keyNames()
	if !slices.Contains(names, param.written) {
		return param.Errorf("%s", Unknown("param name", param.written, names))
	}
	if !root.Uses(param.written) {
		return param.Errorf("nothing uses $%s, so it cannot balance anything", param.written)
	}
	if !hasKey(root.Field("steps"), "overlap") {
		return v.Errorf("balance needs an overlap in steps")
	}
	balance := Balance{Param: param.written, Max: mostBalanced}
	if most := v.Field("max"); !most.IsNull() {
		balance.Max, err = most.IntIn(1, 1<<40)
	}
	if err != nil || common.settings.assigns(balance.Param) {
		return err
	}
	balance.Start, err = in.Params[indexOf(in.Params, balance.Param)].Value.IntIn(1, balance.Max)
	in.Balance = balance
	return err
}

// hasKey reports whether v, or any mapping inside it, has the key.
func hasKey(v Value, key string) bool {
	return v.keyIndex(key) >= 0 || slices.ContainsFunc(v.items, func(item Value) bool { return hasKey(item, key) })
}

// assigns reports whether Set or Sweep gives a name its value.
func (s Settings) assigns(name string) bool {
	return slices.ContainsFunc(slices.Concat(s.Set, s.Sweep), func(assignment string) bool {
		assigned, _, _ := strings.Cut(assignment, "=")
		return strings.TrimSpace(assigned) == name
	})
}
