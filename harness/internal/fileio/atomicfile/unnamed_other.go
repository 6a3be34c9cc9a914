//go:build !linux

package atomicfile

import (
	"errors"
	"os"
)

func openUnnamed(string) (*os.File, error) { return nil, errors.ErrUnsupported }

func replaceUnnamed(string, func(*os.File) error) error { return errors.ErrUnsupported }
