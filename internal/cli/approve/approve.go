// Package approve implements `hookify approve`.
package approve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"hookify/internal/cli/output"
	"hookify/internal/cli/project"
	"hookify/internal/engine"
	"hookify/internal/event"
	"hookify/internal/rawjson"
	"hookify/internal/store"
	"hookify/internal/store/journal"
)

// RunCommand prints a blocked call and the hooks that blocked it, prompts in a terminal, and grants the approval.
// A recordID of "" or "last" selects the last blocked call.
func RunCommand(recordID string, skipPrompt bool) error {
	p, w := output.NewStdoutPrinter(), project.OpenWorkspace()
	if evidence := detectAgent(w.Root.Main); evidence != "" {
		return fmt.Errorf("only the user can approve a call, but this command runs inside an agent (%s); run it in another terminal", evidence)
	}
	blocked, err := findBlockedRecord(w.Store, recordID)
	if err != nil {
		return err
	}
	printCall(p, listCallRecords(w.Store, blocked))
	p.PrintLine()
	isConfirmed := skipPrompt || !output.IsInteractive() || output.PromptConfirmation("Let this call through once?")
	if !isConfirmed {
		return output.ExitError(1)
	}
	if err := engine.GrantApproval(w, blocked); err != nil {
		return err
	}
	p.PrintLabeled(output.Green, "approved", fmt.Sprintf("%s passes once, if the agent repeats it within %.0f minutes.", blocked.ID, engine.ApprovalLifetime.Minutes()))
	return nil
}

func isApprovable(record *journal.Record) bool {
	spec := event.LookupSpec(record.Event)
	return record.InputDigest != "" && spec != nil && spec.Name.IsPermissionEvent()
}

// findBlockedRecord returns the record id, or the newest approvable record if id is "" or "last".
func findBlockedRecord(project store.Project, id string) (*journal.Record, error) {
	if id == "" || id == "last" {
		for record := range journal.ReadNewestRecords(project, journal.Query{Match: isApprovable}) {
			return record, nil
		}
		return nil, errors.New("no blocked tool call is recorded in this project")
	}
	switch records := journal.FindRecords(project, id); {
	case records == nil:
		return nil, fmt.Errorf("the journal has no record %q; `hookify log --decision deny` lists blocked calls", id)
	case !isApprovable(&records[0]):
		return nil, fmt.Errorf("record %s is not a blocked tool call that can be approved; `hookify log --decision deny` lists blocked calls", id)
	default:
		return &records[0], nil
	}
}

// listCallRecords returns all records of the host call of blocked, oldest first. A patch has one for each file.
func listCallRecords(project store.Project, blocked *journal.Record) []*journal.Record {
	records := slices.Collect(journal.ReadNewestRecords(project, journal.Query{
		Since: blocked.Time, Until: blocked.Time.Add(time.Nanosecond), Session: blocked.Session,
		Match: func(record *journal.Record) bool { return record.InputDigest == blocked.InputDigest },
	}))
	slices.Reverse(records)
	return records
}

// printCall prints the complete input of the call, since the approval covers all of it.
func printCall(p *output.Printer, records []*journal.Record) {
	for _, record := range records {
		payload := rawjson.ParseMembers(string(record.Payload))
		input := payload.GetRaw("tool_input")
		p.PrintLine(output.Bold.NewCell(cmp.Or(payload.GetString("tool_name"), output.GetEventName(record))),
			output.Dim.FormatCell("  %s, blocked %s under %s", record.ID, output.FormatAge(record.Time), record.Host))
		if command := rawjson.ParseMembers(input).GetString("command"); command != "" {
			input = command
		}
		p.PrintBlock(output.Dim.NewCell("  call       "), output.Plain, cmp.Or(input, record.Summary, "(not stored, as log.payloads is false)"), 0)
		if record.Cwd != "" {
			p.PrintBlock(output.Dim.NewCell("  directory  "), output.Plain, output.FormatPath(record.Cwd), 0)
		}
		for _, run := range record.Hooks {
			if (run.Verdict == event.Deny.String() || run.Verdict == event.Ask.String()) && !run.IsAuditedBlock() {
				p.PrintLine(output.Dim.NewCell("  hook       "), output.Red.NewCell(run.Hook))
				p.PrintBlock(output.Dim.NewCell("  reason     "), output.Plain, run.Reason, 12)
			}
		}
	}
}
