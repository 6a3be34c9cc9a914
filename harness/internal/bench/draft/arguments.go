package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"clsuite/internal/format/element"
)

// A buffer serves the parameters of one name and type, in all the kernels.
type buffer struct {
	parameter
	// key is its name in the manifest.
	key   string
	shape []string
	// hasContents is set if a kernel reads it before any has written it.
	hasContents, isWritten bool
	// isPassedOn is set if a later kernel only reads what an earlier one wrote.
	isPassedOn bool
}

func (d *draft) planArguments(l *launch) {
	for _, p := range l.parameters {
		l.arguments = append(l.arguments, key(p.name)+" = "+d.argument(l, p))
	}
}

func (d *draft) argument(l *launch, p parameter) string {
	switch {
	case p.isBuffer():
		return strconv.Quote(d.useBuffer(l, p).key)
	case p.typeName == "sampler_t":
		return `{ sampler = { address = "clamp_to_edge", filter = "nearest", normalized = false } }`
	case p.isLocal && (p.element == nil || l.local == nil):
		return "{ local = " + blank + " }  # in bytes"
	case p.isLocal:
		var factors []string
		for _, size := range l.local {
			factors = append(factors, operand(size))
		}
		return "{ local = " + value(fmt.Sprintf("%s * %d", strings.Join(factors, " * "), p.element.Size)) + " }  # in bytes"
	case p.element == nil:
		return blank + "  # a manifest has no type " + strconv.Quote(p.typeName)
	case p.element.Kind == element.Struct:
		return fmt.Sprintf("{ %s = [%s] }  # the numbers of all its fields, in order", d.structs.Name(p.element), blank)
	case p.element.Floating():
		// A factor of 1 would hide a missing multiplication.
		return fmt.Sprintf("{ %s = %q }", p.element.Name, d.param(p.name, "1.5"))
	}
	return fmt.Sprintf("{ %s = %q }", p.element.Name, d.param(p.name, blank))
}

func (d *draft) useBuffer(l *launch, p parameter) *buffer {
	at := slices.IndexFunc(d.buffers, func(b *buffer) bool { return b.name == p.name && b.typeName == p.typeName })
	if at < 0 {
		at, d.buffers = len(d.buffers), append(d.buffers, &buffer{parameter: p, key: d.names.Take(p.name, "_", "")})
	}
	b := d.buffers[at]
	if p.isImage() {
		b.shape, b.element = nil, l.pixel()
		for _, size := range imageSizes(p) {
			b.shape = append(b.shape, d.param(size, ""))
		}
	} else if b.shape == nil || slices.Contains(b.shape, unknown) {
		b.shape = d.shape(l, p)
	}
	reads, writes := l.access(p)
	b.hasContents = b.hasContents || !b.isWritten && (reads || !writes)
	b.isPassedOn = b.isWritten && !writes
	b.isWritten = b.isWritten || writes
	return b
}

// pixel returns the type that the kernel's image functions take.
func (u *usage) pixel() *element.Type {
	name := "float4"
	if u.has("read_imageui") || u.has("write_imageui") {
		name = "uint4"
	} else if u.has("read_imagei") || u.has("write_imagei") {
		name = "int4"
	}
	t, _ := element.Named(name)
	return t
}
