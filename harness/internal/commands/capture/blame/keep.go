package blame

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"clsuite/harness/internal/commands/capture/folder"
)

// keep makes a launch that differs its kernel's first. It writes the folder, and finds the likelier cause.
func (in *inquiry) keep(ctx context.Context, order int) {
	d := &Difference{Launch: in.launch.Launch.Launch, Order: order}
	for _, o := range in.suspect() {
		d.Messages = append(d.Messages, o.describe())
	}
	if cause := in.cause(ctx); ctx.Err() == nil {
		d.Messages = append(d.Messages, cause)
	}
	var err error
	if earlier := in.kernel.First; earlier != nil && earlier.Folder != "" {
		d.Folder, err = earlier.Folder, cmp.Or(os.RemoveAll(earlier.Folder), os.Mkdir(earlier.Folder, 0o777))
	} else {
		d.Folder, err = in.host.NewFolder(in.kernel.Name)
	}
	if err == nil {
		if err = in.write(d.Folder); err != nil {
			_ = os.RemoveAll(d.Folder)
		}
	}
	if in.kernel.First = d; err != nil {
		d.Folder, d.Messages = "", append(d.Messages, fmt.Sprint("its folder could not be written: ", err))
	}
}

// write leaves out of the check what differs for a good reason, so that the folder fails for the bad one alone.
func (in *inquiry) write(dir string) error {
	for _, o := range in.outputs {
		if o.past > 0 && len(o.suspects) == 0 {
			o.Role = folder.Scratch
		}
	}
	if in.reference.refusesVendorOptions {
		in.launch.DropVendorOptions()
	}
	return in.launch.SaveWithAnswersOf(in.reference.Device, dir)
}
