package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"clsuite/harness/internal/fileio/target"
	"clsuite/harness/internal/measure"
	"clsuite/harness/internal/record"
	"clsuite/internal/format/icd"
	"clsuite/internal/suggest"
)

// checkRuntimes warns on the cases of a side that names a runtime and did not load it. The loader passes over a
// library that is absent or broken in silence, and ab would then find a runtime the same as itself.
func (j *judge) checkRuntimes(sides [2]abSide, runs [2]*measure.Run) {
	devices := [2]record.Device{runs[0].Result().Device, runs[1].Result().Device}
	loaded := [2][]record.Library{devices[0].Libraries, devices[1].Libraries}
	// Only Linux tells which libraries a process has loaded.
	if len(loaded[0]) == 0 || len(loaded[1]) == 0 {
		return
	}
	sameFiles := slices.Equal(loaded[0], loaded[1])
	for i, side := range sides {
		for _, pair := range *side.env {
			// A variable that both sides share is not meant to make them differ.
			lacking := notLoaded(pair, loaded[i], sameFiles && !slices.Contains(*sides[1-i].env, pair))
			variable, _, _ := strings.Cut(pair, "=")
			name := strings.ToUpper(side.name)
			text := fmt.Sprintf("side %s did not load %s, which its %s names", name, lacking, variable)
			switch unused, mistake := notUsed(pair, devices[i], devices[1-i]), slip(pair); {
			case lacking != "" && sameFiles:
				text += ", so both sides use the same runtime"
			case lacking != "":
			case unused != "":
				text = fmt.Sprintf("side %s loaded %s, which its %s names, but both sides use the same runtime, %s: "+
					"choose a device with --%s-device", name, unused, variable, devices[i].RuntimeLibrary, side.name)
			case sameFiles && mistake != "":
				text = fmt.Sprintf("side %s's %s, so both sides use the same runtime", name, mistake)
			default:
				continue
			}
			j.Say("warning: %s", text)
			for _, task := range runs[i].Tasks {
				task.Plan.Warn(record.RuntimeNotLoaded, text)
				task.Record.Warn(record.RuntimeNotLoaded, text)
			}
		}
	}
	if !sameFiles && slices.Equal(hashes(loaded[0]), hashes(loaded[1])) {
		j.Say("note: the sides load identical runtime libraries from different paths")
	}
}

// slip says how "K=V" fails to name a runtime though it looks meant to, or returns "". An unset variable of the
// user's shell leaves the value empty.
func slip(pair string) string {
	// More would take real variables for typos, such as OPENCL_LAYER_PATH.
	const mostEdits = 2
	variable, value, _ := strings.Cut(pair, "=")
	meant := suggest.Nearest(variable, []string{
		"OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH", "SUITE_OPENCL_LIBRARY",
	})
	switch {
	case variable == meant && value == "" && os.Getenv(variable) == "":
		return variable + " is empty"
	case variable != meant && suggest.IsTypo(variable, meant, mostEdits):
		return fmt.Sprintf("%s is not %s", variable, meant)
	}
	return ""
}

func hashes(libraries []record.Library) (sums []string) {
	for _, library := range libraries {
		sums = append(sums, library.SHA256)
	}
	slices.Sort(sums)
	return sums
}

// notLoaded returns a library or a folder that "K=V" names for the loader and that was not loaded, or "". A folder
// or a search path offers a choice, of which one is enough, unless that left the side with the other side's files.
func notLoaded(pair string, loaded []record.Library, changedNothing bool) string {
	variable, value, _ := strings.Cut(pair, "=")
	named, needsAll := filepath.SplitList(value), changedNothing
	isLoaded := func(name string) bool {
		return slices.ContainsFunc(loaded, func(l record.Library) bool { return isLibrary(l.Path, name) })
	}
	switch variable {
	case "OCL_ICD_FILENAMES", "SUITE_OPENCL_LIBRARY":
		needsAll = true
	case "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH":
		named = icd.Libraries(value)
	case "LD_LIBRARY_PATH":
		inherited := filepath.SplitList(os.Getenv(variable))
		named = slices.DeleteFunc(named, func(folder string) bool { return slices.Contains(inherited, folder) })
		isLoaded = func(folder string) bool {
			return slices.ContainsFunc(loaded, func(l record.Library) bool { return holds(folder, l.Path) })
		}
	default:
		return ""
	}
	named = slices.DeleteFunc(named, func(name string) bool { return name == "" })
	lacking := slices.DeleteFunc(slices.Clone(named), isLoaded)
	if len(lacking) == 0 || !needsAll && len(lacking) < len(named) {
		return ""
	}
	return lacking[0]
}

// notUsed returns a runtime that "K=V" names and that only this side loaded, if the devices of both sides belong to
// one other runtime all the same. Otherwise it returns "".
func notUsed(pair string, own, other record.Device) string {
	if own.RuntimeLibrary == "" || own.RuntimeLibrary != other.RuntimeLibrary {
		return ""
	}
	var named []string
	switch variable, value, _ := strings.Cut(pair, "="); variable {
	case "OCL_ICD_FILENAMES":
		named = filepath.SplitList(value)
	case "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH":
		named = icd.Libraries(value)
	}
	for _, name := range named {
		isNamed := func(l record.Library) bool { return isLibrary(l.Path, name) }
		if slices.ContainsFunc(own.Libraries, isNamed) && !slices.ContainsFunc(other.Libraries, isNamed) {
			return name
		}
	}
	return ""
}

// isLibrary reports whether a loaded file is what a name leads to. The system searches for a name without a folder,
// which is often a link beside the file.
func isLibrary(loaded, name string) bool {
	if filepath.Base(name) != name {
		return target.Same(loaded, name)
	}
	return strings.HasPrefix(filepath.Base(loaded), name) ||
		target.Same(loaded, filepath.Join(filepath.Dir(loaded), name))
}

// holds reports whether a folder has a loaded file, or a link to it.
func holds(folder, loaded string) bool {
	stem, _, _ := strings.Cut(filepath.Base(loaded), ".")
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasPrefix(entry.Name(), stem) && target.Same(filepath.Join(folder, entry.Name()), loaded)
	})
}
