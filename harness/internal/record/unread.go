package record

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
)

var indexSuffix = regexp.MustCompile(`-\d+$`)

// An Unread is a file that could not be read as a result, and the reason.
type Unread struct {
	Path string
	Err  error
	// Folder marks a sub-folder that could not be listed, or a link that leads nowhere.
	Folder bool
}

func (u Unread) stem() string { return strings.TrimSuffix(filepath.Base(u.Path), filepath.Ext(u.Path)) }

// Damaged reports whether the file is a result that cannot be read, and not some other file. An empty file is judged by
// its name, because both a power cut and a shell's redirection leave empty files.
func (u Unread) Damaged() bool {
	if errors.Is(u.Err, ErrEmpty) {
		return indexSuffix.MatchString(u.stem())
	}
	return !u.Folder && !errors.Is(u.Err, ErrOtherJSON)
}

// OutOfReach reports whether there may be whole results that this user or this program cannot read. A volume's
// lost+found is root's, and holds none.
func (u Unread) OutOfReach() bool {
	if u.Folder {
		return filepath.Base(u.Path) != "lost+found"
	}
	_, newer := errors.AsType[errNewerFormat](u.Err)
	return newer || errors.Is(u.Err, fs.ErrPermission)
}

// HostFinder returns a function that gives the host of a damaged result, or "". It takes the name from what is left of
// the file, or else the known host that the file is named after. A file's name alone proves no host.
func HostFinder(known []string) func(Unread) string {
	byStem := map[string]string{}
	for _, host := range known {
		byStem[indexSuffix.ReplaceAllString(Unread{Path: FileName(host, 0)}.stem(), "")] = host
	}
	return func(u Unread) string {
		if head := readHead(u.Path); head.Format > 0 && head.Host.Name != "" {
			return head.Host.Name
		}
		return cmp.Or(byStem[u.stem()], byStem[indexSuffix.ReplaceAllString(u.stem(), "")])
	}
}
