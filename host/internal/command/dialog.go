package command

import (
	"context"

	"tabwire/bridge/wire"
	"tabwire/host/internal/command/argv"
)

func answerDialog(answer, did string) parser {
	return func(in *argv.Line) (Command, error) {
		step := &wire.DialogStep{Action: answer}
		if len(in.Args) > 0 {
			step.Text = new(in.Rest(0))
		}
		data := object{"handled": true, "accepted": answer == "accept"}
		return perform(&wire.Act{Step: &wire.Act_Dialog{Dialog: step}}, did, data), nil
	}
}

type dialogStatus struct{}

func (dialogStatus) Run(ctx context.Context, c *Call) (Result, error) {
	acted, err := c.Act(ctx, &wire.Act{Step: &wire.Act_Dialog{Dialog: &wire.DialogStep{Action: "status"}}})
	return openDialog{acted.GetChanges().GetDialog()}, err
}

// openDialog needs no words for a dialog, which the changes report.
type openDialog struct{ dialog *wire.PageDialog }

func (o openDialog) Output() *Output {
	if o.dialog == nil {
		return &Output{Text: "No dialog is open.", Data: object{"hasDialog": false}}
	}
	return &Output{Data: object{
		"hasDialog": true, "type": o.dialog.GetType(), "message": o.dialog.GetMessage(), "defaultPrompt": o.dialog.GetDefaultPrompt(),
	}}
}
