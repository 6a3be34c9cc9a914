package runner

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
)

// SanitizerEnv returns the environment that makes Oclgrind the only runtime, with its detectors
// on. Oclgrind's own wrapper would not catch a library that is loaded at run time.
func SanitizerEnv() ([]string, error) {
	if program, err := exec.LookPath("oclgrind"); err == nil {
		for _, folder := range []string{"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"} {
			icd := filepath.Join(filepath.Dir(program), "..", folder, "liboclgrind-rt-icd.so")
			if _, err := os.Stat(icd); err == nil {
				return []string{
					"OCL_ICD_VENDORS=" + icd, "OCLGRIND_DATA_RACES=1", "OCLGRIND_UNINITIALIZED=1",
					// A race is reported only after every uninitialised read that it causes in a work-group.
					"OCLGRIND_MAX_ERRORS=1000",
					// Oclgrind 21.10 fails on what its optimiser makes of right kernels, such as a
					// quotient beside its remainder, or a vector of three.
					"OCLGRIND_BUILD_OPTIONS=-cl-opt-disable",
				}, nil
			}
		}
	}
	return nil, errors.New("--sanitize needs Oclgrind: install the package oclgrind")
}
