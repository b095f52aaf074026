package report

import (
	"strings"
	"testing"
)

func ticketAbout(f Finding) *Ticket {
	c := Case{ID: "p", Plan: "p", Status: f.Kind.Status(), Findings: []Finding{f}, Device: Device{Name: "Gpu", Platform: "Acme", Driver: "1.0"}}
	return &Ticket{Results: &Results{Cases: []Case{c}, Command: []string{"clplan", "run", "plan.yaml"}}, Failed: 1, Runs: 1}
}

func writeTicket(t *testing.T, ticket *Ticket) string {
	t.Helper()
	var out strings.Builder
	err := ticket.Write(&out)
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTicketTitleNamesTheCallTheSymptomAndAnyDoubt(t *testing.T) {
	copied := &Mismatch{Route: []string{"step 1 (w) of loop 0: clEnqueueWriteBuffer", "step 2 (clFake) of loop 0: clEnqueueCopyBuffer"}}
	for title, f := range map[string]Finding{
		"wrong data from clEnqueueReadBuffer after clEnqueueCopyBuffer": {Kind: KindWrongData, Call: "clEnqueueReadBuffer", Mismatch: copied},
		"crash in clFinish (SIGSEGV)":                                   {Kind: KindCrash, Call: "clFinish", Message: "the process died in clFinish (SIGSEGV)"},
		"clFlush returned CL_SUCCESS, not CL_INVALID_VALUE": {
			Kind: KindWrongStatus, Call: "clFlush", Message: "clFlush returned CL_SUCCESS, and the plan expects CL_INVALID_VALUE",
		},
		"(specification unclear) clFlush: too early":      {Kind: KindViolation, Call: "clFlush", Message: "too early", Unclear: "two readings"},
		"(specification unclear) clFinish did not return": {Kind: KindStall, Call: "clFinish", Message: "clFinish did not return; a user event was unset"},
	} {
		got, _, _ := strings.Cut(writeTicket(t, ticketAbout(f)), "\n")
		if want := "# " + title + " (Acme 1.0)"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTicketFitsGitHubAndNamesWhatItLeavesOut(t *testing.T) {
	long := strings.Repeat(strings.Repeat("*", 500)+"\n", 300)
	ticket := ticketAbout(Finding{Kind: KindBuild, Call: "clBuildProgram", Message: long, Log: long})
	ticket.Program = long
	ticket.ProgramOutput = long
	ticket.Calls = long + ">  clBuildProgram(program)\n" + long
	ticket.Results.Plans = []Source{{File: "plan.yaml", Text: "steps: []"}}
	for range 50 {
		ticket.Results.Files = append(ticket.Results.Files, File{Name: strings.Repeat("*", 200), Size: 16000, Text: long[:16000]})
	}
	text := writeTicket(t, ticket)
	if len(text) > 65536 {
		t.Errorf("the ticket has %d bytes", len(text))
	}
	expect(t, text, `^>  clBuildProgram\(program\)$`, `^steps: \[\]$`, `attach them: repro\.c \(.*and \d+ more\.$`, `^### Environment`)
}

func TestUsersTextInATicketStaysText(t *testing.T) {
	const hostile = "@ann <b> [x](y) ``` /home/ann/z"
	ticket := ticketAbout(Finding{Kind: KindViolation, Call: "clFlush", Message: hostile, Arguments: hostile})
	ticket.Results.Cases[0].Spec = hostile
	ticket.Notes = []string{hostile}
	ticket.Machine = []Param{{"Loader", hostile}}
	ticket.Others = []Case{{Status: Skip, Reason: hostile + " | x"}}
	expect(t, writeTicket(t, ticket), "!<b>", `!\[x\]\(y\)`, "![^`]@ann", "!/home/ann", `! \| x`)
	ticket.Calls = "```\n@ann"
	expect(t, writeTicket(t, ticket), "^``````\n```\n@ann\n``````$")
}
