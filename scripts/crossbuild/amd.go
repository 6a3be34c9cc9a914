package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"clsuite/internal/imitate"

	"go.yaml.in/yaml/v3"
)

var (
	amdMetadata = regexp.MustCompile(`(?s)\.amdgpu_metadata\n(.*)\n\s*\.end_amdgpu_metadata`)
	amdSymbol   = regexp.MustCompile(`([\w.$]+)@(?:gotpc)?rel32@lo`)
)

// compileForAMD uses clang as ROCm's OpenCL driver does: with the card's extensions, and for the whole program,
// so that only kernels are exported. Clang finds ROCm's device libraries by HIP_DEVICE_LIB_PATH.
func compileForAMD(ctx context.Context, p *program, card imitate.Card) error {
	output := filepath.Join(p.folder, "kernels.s")
	args := []string{
		"-x", "cl", "-target", "amdgcn-amd-amdhsa", "-mcpu=" + card.Target, "-O3", "-mllvm", "-amdgpu-internalize-symbols",
		"-D__OPENCL_VERSION__=200", "-D__IMAGE_SUPPORT__=1", "-Xclang", "-cl-ext=+" + strings.Join(card.Extensions, ",+"),
		"-S", "-o", output, filepath.Join(p.folder, sourceFile),
	}
	_, err := p.build(ctx, cmp.Or(os.Getenv("CLANG"), "clang-15"), append(args, strings.Fields(p.options)...)...)
	if err != nil || p.failure != "" {
		return err
	}
	text, err := os.ReadFile(output)
	if err != nil {
		return err
	}
	// The linker, which is not run, would refuse these.
	assembly := string(text)
	for _, use := range amdSymbol.FindAllStringSubmatch(assembly, -1) {
		if !strings.Contains(assembly, "\n"+use[1]+":") {
			p.failure = "undefined symbol: " + use[1]
			return nil
		}
	}
	if p.kernels, err = readAMDMetadata(assembly); err != nil {
		return fmt.Errorf("reading what clang made of %s: %w", p.cases[0], err)
	}
	return nil
}

// readAMDMetadata leaves out the spills of scalar registers, which go to lanes of vector registers and not to memory.
func readAMDMetadata(assembly string) (map[string]kernel, error) {
	var metadata struct {
		Kernels []struct {
			Name         string `yaml:".name"`
			Spills       int    `yaml:".vgpr_spill_count"`
			ScratchBytes int    `yaml:".private_segment_fixed_size"`
			LocalBytes   int    `yaml:".group_segment_fixed_size"`
		} `yaml:"amdhsa.kernels"`
	}
	if found := amdMetadata.FindStringSubmatch(assembly); found != nil {
		if err := yaml.Unmarshal([]byte(found[1]), &metadata); err != nil {
			return nil, err
		}
	}
	kernels := map[string]kernel{}
	for _, described := range metadata.Kernels {
		k := kernel{scratchBytes: described.ScratchBytes, localBytes: described.LocalBytes}
		if described.Spills > 0 {
			k.spills = fmt.Sprintf("%d vector registers", described.Spills)
		}
		kernels[described.Name] = k
	}
	return kernels, nil
}
