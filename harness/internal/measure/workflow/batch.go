package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
)

// A Batch is a command's runs, one for each of its devices. One device is a list of one.
type Batch struct {
	Files []*ResultFile
	// InFolder is set if the user asked for a list of devices, even where that holds only one.
	InFolder bool
	// Row, if set, gives the line that shows a case's first outcome, or a later failure, as it arrives.
	Row func(id string, c *record.Case) string
}

// A Starter plans the run on one device. The target's Output is that run's file, or "" if it is not kept.
type Starter func(context.Context, *Target) (*ResultFile, error)

// Open plans a run on each device that the request names.
func (w *Workflow) Open(ctx context.Context, r *Request, start Starter) (*Batch, error) {
	library, listing, err := w.survey(ctx, r)
	if err != nil {
		return nil, err
	}
	devices, isList, err := w.choose(listing, r.Settings.Device)
	if err != nil {
		return nil, err
	}
	batch, output := &Batch{InFolder: isList || r.InFolder}, r.Output
	// A check is kept only if the request names a file.
	if isCheck := r.Settings.Operation() == record.Checking; batch.InFolder && (output != "" || !isCheck) {
		output, err = DeviceFolder(output)
	} else if !isCheck {
		output = cmp.Or(output, NewResultPath())
	}
	if err != nil {
		return nil, err
	}
	for _, device := range devices {
		t := &Target{*r, library, device}
		if t.Output, t.InFolder = output, batch.InFolder; t.InFolder {
			t.nameAfterDevice()
		}
		if err := t.Destination().Check(); err != nil {
			return nil, err
		}
		file, err := start(ctx, t)
		if err != nil {
			return nil, err
		}
		batch.Files = append(batch.Files, file)
	}
	return batch, nil
}

// nameAfterDevice gives the target its own place in the folders that all devices share.
func (t *Target) nameAfterDevice() {
	// Then "compare" and "--resume" take the same device from the result.
	t.Settings.Device = strconv.Itoa(t.Device.Index)
	if t.Output != "" {
		t.Output = DevicePath(t.Output, t.Device.Index)
	}
	if strings.TrimSpace(t.SaveTo) != "" {
		t.SaveTo = strings.TrimSuffix(DevicePath(t.SaveTo, t.Device.Index), ".json")
	}
}

// Destination says where the target's result goes.
func (t *Target) Destination() Destination { return Destination{Path: t.Output, Chosen: t.InFolder} }

// Start is the Starter for the cases that a request selects.
func (w *Workflow) Start(ctx context.Context, t *Target) (*ResultFile, error) {
	run, err := w.prepareOn(ctx, t)
	if err != nil {
		return nil, err
	}
	for _, task := range run.Tasks {
		// The portable variant may stand in for those that the user did not name.
		task.MayFallBack = t.Selection.Variant == "" && !task.Plan.ByID
	}
	return w.NewResultFile(run, t.Destination())
}

// Results returns what each device has measured so far.
func (b *Batch) Results() (results []*record.Result) {
	for _, file := range b.Files {
		results = append(results, file.Result())
	}
	return results
}

// Each calls use with each run and its place in the list. Different cards run concurrently.
func (b *Batch) Each(use func(place int, file *ResultFile) error) error {
	var devices []record.Device
	for _, result := range b.Results() {
		devices = append(devices, result.Device)
	}
	return measure.EachDevice(devices, func(place int) error { return use(place, b.Files[place]) })
}

// Finish measures the rounds that the batch lacks.
func (w *Workflow) Finish(ctx context.Context, b *Batch) error {
	total := 0
	for _, file := range b.Files {
		total += roundsLeft(file.Run.Tasks, file.Result().Settings.Rounds)
		if b.InFolder {
			// A hung card must still get a result, and must not hold up a fleet.
			file.Run.MostTimeouts = 3
			_ = file.Save()
		}
	}
	progress := w.newTracker(b.Files[0].Result().Settings.Operation())
	progress.bar.Expect(total, total)
	progress.row = b.Row
	defer progress.bar.End()
	return b.Each(func(_ int, file *ResultFile) error {
		result, subject := file.Result(), ""
		if b.InFolder {
			subject = fmt.Sprintf("device %d: ", result.Device.Index)
		}
		return progress.measure(ctx, subject, file.Run.Tasks, result.Settings.Rounds, file)
	})
}

// Close tells the user where each result is, or returns why it is not there.
func (w *Workflow) Close(files ...*ResultFile) (err error) {
	for _, file := range files {
		err = errors.Join(err, file.close(w.Say))
	}
	return err
}

// DeviceFolder returns the folder for the results of several devices: output, or else a new one.
func DeviceFolder(output string) (string, error) {
	if info, err := os.Stat(output); err == nil && !info.IsDir() {
		return "", fmt.Errorf("with several devices, -o names a folder, and %s is a file", output)
	}
	return cmp.Or(output, strings.TrimSuffix(NewResultPath(), ".json")), nil
}

// DevicePath is where the result of one of this host's devices goes in a folder.
func DevicePath(folder string, index int) string {
	return filepath.Join(folder, record.FileName(measure.HostName(), index))
}
