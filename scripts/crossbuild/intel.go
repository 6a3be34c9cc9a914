package main

import (
	"context"
	"debug/elf"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"clsuite/internal/imitate"

	"go.yaml.in/yaml/v3"
)

var intelSpill = regexp.MustCompile(`kernel (\S+) +compiled (SIMD\d+) .* spilled around (\d+)`)

// compileForIntel uses ocloc, which has the compiler and the options of Intel's OpenCL driver.
func compileForIntel(ctx context.Context, p *program, card imitate.Card) error {
	log, err := p.build(ctx, "ocloc", "compile", "-device", card.Target, "--format", "zebin",
		"-file", filepath.Join(p.folder, sourceFile), "-options", p.options,
		"-out_dir", p.folder, "-output", "binary", "-output_no_suffix")
	if err != nil || p.failure != "" {
		return err
	}
	binary, err := elf.Open(filepath.Join(p.folder, "binary"))
	if err == nil {
		defer binary.Close()
		p.failure = undefinedIn(binary)
		p.kernels, err = readZebin(binary)
	}
	if err != nil {
		return fmt.Errorf("reading what ocloc made of %s: %w", p.cases[0], err)
	}
	for _, warning := range intelSpill.FindAllStringSubmatch(log, -1) {
		k := p.kernels[warning[1]]
		k.spills = fmt.Sprintf("about %s registers at %s", warning[3], warning[2])
		p.kernels[warning[1]] = k
	}
	return nil
}

// undefinedIn names a function that the OpenCL driver could not link. It supplies Intel's own symbols.
func undefinedIn(binary *elf.File) (failure string) {
	symbols, _ := binary.Symbols()
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF && symbol.Name != "" && !strings.Contains(symbol.Name, "INTEL_") {
			return "undefined symbol: " + symbol.Name
		}
	}
	return ""
}

// readZebin reads the description that a binary of Intel's has in its section .ze_info.
func readZebin(binary *elf.File) (map[string]kernel, error) {
	var info struct {
		Kernels []struct {
			Name        string
			Environment struct {
				Lanes      int `yaml:"simd_size"`
				LocalBytes int `yaml:"slm_size"`
			} `yaml:"execution_env"`
			Buffers []struct {
				Size int
				// PerLane is set if Size is for each work-item, and not for a whole hardware thread.
				PerLane bool `yaml:"is_simt_thread"`
			} `yaml:"per_thread_memory_buffers"`
		}
	}
	// A program without kernels has no such section.
	if section := binary.Section(".ze_info"); section != nil {
		if err := yaml.NewDecoder(section.Open()).Decode(&info); err != nil {
			return nil, err
		}
	}
	kernels := map[string]kernel{}
	for _, described := range info.Kernels {
		k := kernel{localBytes: described.Environment.LocalBytes}
		for _, buffer := range described.Buffers {
			if !buffer.PerLane {
				buffer.Size /= max(described.Environment.Lanes, 1)
			}
			k.scratchBytes += max(buffer.Size, 1)
		}
		kernels[described.Name] = k
	}
	return kernels, nil
}
