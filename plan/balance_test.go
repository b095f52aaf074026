package plan

import (
	"strings"
	"testing"
)

const overlapping = "\nsteps: [{group: [{overlap: {device: [{kernel-write: {to: a, passes: $n}}]}}]}]\n"

func TestBalanceGivesWayToTheSettings(t *testing.T) {
	p, err := Load("p.yaml", strings.NewReader("params: {n: 3, m: 9}\nbalance: {param: n, max: $m}"+overlapping))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		settings Settings
		want     Balance
	}{
		{Settings{}, Balance{"n", 3, 9}},
		{Settings{Set: []string{"m=5"}}, Balance{"n", 3, 5}},
		{Settings{Set: []string{"n = 20"}}, Balance{}},
		{Settings{Sweep: []string{"n=1,2"}}, Balance{}},
	} {
		cases, err := p.Cases(c.settings, facts)
		if err != nil {
			t.Fatal(err)
		}
		instance, err := cases[0].Instantiate()
		if err != nil || instance.Balance != c.want {
			t.Errorf("%+v: got %+v, %v", c.settings, instance, err)
		}
	}
}

func TestMistakesInABalance(t *testing.T) {
	for text, want := range map[string]string{
		"params: {n: 1}\nbalance: {max: 4}" + overlapping:           "2:10: balance needs a param",
		"params: {n: 1}\nbalance: {param: m}" + overlapping:         "2:18: unknown param name",
		"matrix: {n: [1]}\nbalance: {param: n}" + overlapping:       "2:18: unknown param name",
		"params: {n: 1, m: 1}\nbalance: {param: m}" + overlapping:   "2:18: nothing uses $m",
		"params: {n: 9}\nbalance: {param: n, max: 4}" + overlapping: "1:13: ",
		"params: {n: many}\nbalance: {param: n}" + overlapping:      "1:13: ",
		"params: {n: 1}\nbalance: {param: n, max: 0}" + overlapping: "2:26: ",
		"params: {n: 1}\nbalance: {param: n}\nloops: $n" + anyStep:  "2:10: balance needs an overlap",
	} {
		_, err := expand(text, Settings{})
		if err == nil || !strings.Contains(err.Error(), "p.yaml:"+want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}
