package export

import "github.com/clplan/clplan/steps/internal/call"

func (p *Program) startPrinting() {
	p.features["WITH_PRINTS"] = ""
	p.say(text("start_printing();"))
}

func (p *Program) endPrinting(a call.EndPrinting) {
	if a.Want.IsDue() {
		p.say(form("PRINTS($, $);", text(quoted(a.Want.Text)), truth(a.Want.AnyOrder)))
	}
}
