package layout

import (
	"cmp"
	"errors"

	"hookify/internal/event"
	"hookify/internal/hook"
	"hookify/internal/workflow"
)

// A WorkflowHook is a workflow and the hook that runs it. Workflow is nil if its file is invalid.
type WorkflowHook struct {
	Hook *hook.Hook
	*workflow.Workflow
}

// LoadWorkflows loads the workflows of d as hooks of eventName. They are in the last stage, so that they evaluate the tool
// input after all rewrites.
func (d *HooksDir) LoadWorkflows(eventName event.Name) (workflows []WorkflowHook) {
	for _, file := range d.listSubdirFiles(WorkflowsDir) {
		if !hasExtension(file.name, ".toml") {
			continue
		}
		h := d.newHook(WorkflowsDir+"/"+file.name, file.path, eventName)
		h.Type = hook.Workflow
		h.Stage.Number = hook.Last
		parsed, err := d.readWorkflow(h, file)
		if err == nil {
			h.Settings = parsed.GetSettings()
			h.HasCommands = parsed.HasCommands()
		}
		hookErr, configErr := d.applySettings(h, nil)
		if joined := errors.Join(err, hookErr, configErr); joined != nil {
			h.Err = cmp.Or(d.versionErr, joined)
		}
		h.Async = nil
		workflows = append(workflows, WorkflowHook{h, parsed})
	}
	return workflows
}

func (d *HooksDir) readWorkflow(h *hook.Hook, file dirFile) (*workflow.Workflow, error) {
	table, err := ReadTable(file.path)
	if file.isSymlink {
		err = cmp.Or(d.CheckSymlink(file.path), err)
	}
	if err != nil {
		return nil, err
	}
	parsed, err := workflow.ParseWorkflow(h, table)
	if err != nil {
		return nil, err
	}
	return parsed, nil
}
