package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A launch is a kernel, and what the manifest says of it.
type launch struct {
	kernel
	*usage
	global, local []string
	arguments     []string
}

var namesASize = regexp.MustCompile(`(?i)^(n|.*(size|count|len|length|elements?|items)|num.*)$`)

// findSizes adds a parameter for each size. If there is only one, it is named n, which is the size that
// "suite check" varies.
func (d *draft) findSizes() {
	var sizes []string
	for _, l := range d.launches {
		for _, size := range l.boundIndices() {
			if !slices.Contains(sizes, size) && !slices.Contains(d.undefined, size) {
				sizes = append(sizes, size)
			}
		}
	}
	if len(sizes) == 1 && !d.names["n"] {
		d.params = append(d.params, &setting{origin: sizes[0], name: d.names.Take("n", "_", "")})
	}
	for _, size := range sizes {
		d.param(size, "")
	}
}

// boundIndices gives a bound to each id that needs one and has none, and returns the kernel's sizes.
func (l *launch) boundIndices() (sizes []string) {
	indexing, hasImages := map[string]bool{}, false
	for _, p := range l.parameters {
		if indices := l.indices(p.name); p.isBuffer() && indices != nil {
			indexing[indices[0]], sizes = true, append(sizes, indices[1:]...)
		}
		if p.isImage() {
			hasImages, sizes = true, append(sizes, imageSizes(p)...)
		}
	}
	for dimension := range l.dimensions() {
		index := id("global", dimension)
		if !l.has(index) {
			index = id("group", dimension)
		}
		switch {
		case l.bounds[index] != "" || index == id("group", dimension) && !indexing[index]:
		case hasImages || l.dimensions() > 1:
			l.bounds[index] = []string{"width", "height", "depth"}[dimension]
		case sizes != nil || index == id("group", 0):
			l.bounds[index] = "rows"
		default:
			l.bounds[index] = "n"
			if at := slices.IndexFunc(l.sizes, namesASize.MatchString); at >= 0 {
				l.bounds[index] = l.sizes[at]
			}
		}
		if indexing[index] = true; l.bounds[index] != "" {
			sizes = append(sizes, l.bounds[index])
		}
	}
	for _, word := range l.words {
		if size := l.bounds[word]; indexing[word] && size != "" {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

func imageSizes(p parameter) []string {
	if p.typeName == "image3d_t" {
		return []string{"width", "height", "depth"}
	}
	return []string{"width", "height"}
}

// planRange gives each work-item one element, or each work-group if the kernel has no global id.
func (d *draft) planRange(l *launch) {
	dimensions, isGuarded := l.dimensions(), true
	for i, size := range l.groupSize[:min(len(l.groupSize), 3)] {
		if size != "1" {
			dimensions = max(dimensions, i+1)
		}
	}
	for dimension := range dimensions {
		isGuarded = isGuarded && l.guarded[id("global", dimension)]
	}
	if l.groupSize != nil || l.worksInGroups() || isGuarded {
		l.local = d.groupSize(l, dimensions)
	}
	for dimension := range dimensions {
		items, groups, global := l.bounds[id("global", dimension)], l.bounds[id("group", dimension)], unknown
		switch {
		case items != "" && l.local != nil && l.guarded[id("global", dimension)]:
			global = fmt.Sprintf("roundup(%s, %s)", d.param(items, ""), l.local[dimension])
		case items != "":
			global, d.needsWholeGroups = d.param(items, ""), d.needsWholeGroups || l.local != nil
		case groups != "":
			global = d.param(groups, "") + " * " + operand(l.local[dimension])
		case l.local == nil:
			global = "1"
		}
		l.global = append(l.global, global)
	}
}

// groupSize takes the size that the kernel requires, else that of its local array, else a define that can be tuned.
func (d *draft) groupSize(l *launch, dimensions int) []string {
	usual := []string{"64", "8", "4"}[dimensions-1]
	tuned := []string{"[32, 64, 128, 256]", "[4, 8, 16]", "[2, 4]"}[dimensions-1]
	sizes := l.localArray()
	slices.Reverse(sizes)
	if len(l.groupSize) >= dimensions {
		sizes = l.groupSize[:dimensions]
	}
	switch len(sizes) {
	case dimensions:
		for _, size := range sizes {
			if define := find(d.defines, size); define != nil {
				define.value, define.tuned = usual, tuned
			}
		}
		return sizes
	case 0:
	default:
		return slices.Repeat([]string{unknown}, dimensions)
	}
	for dimension := range dimensions {
		origin := "WGS"
		if dimensions > 1 {
			origin += "_" + "XYZ"[dimension:dimension+1]
		}
		if find(d.defines, origin) == nil {
			name := origin
			for d.words[name] {
				name = "LAUNCH_" + name
			}
			d.defines = append(d.defines, &setting{origin: origin, name: d.names.Take(name, "_", "")})
		}
		define := find(d.defines, origin)
		define.value, define.tuned = usual, tuned
		sizes = append(sizes, define.name)
	}
	return sizes
}

// shape returns a buffer's length, or its rows and columns.
func (d *draft) shape(l *launch, p parameter) []string {
	indices, shape := l.indices(p.name), []string{unknown}
	// A kernel with one size most likely has it in every dimension.
	if sizes := d.sizes(); len(sizes) == 1 {
		shape = sizes
	}
	if indices == nil {
		return slices.Repeat(shape, l.dimensions())
	}
	if size, items := l.bounds[indices[0]], l.bounds[id("global", 0)]; size != "" {
		shape[0] = d.param(size, "")
	} else if indices[0] == id("group", 0) && items != "" {
		shape[0] = fmt.Sprintf("ceildiv(%s, %s)", d.param(items, ""), l.local[0])
	}
	if len(indices) > 1 {
		shape = append(shape, d.param(indices[1], ""))
	}
	return shape
}

// sizes returns the names of the parameters that are sizes.
func (d *draft) sizes() (names []string) {
	for _, p := range d.params {
		if p.value == "" {
			names = append(names, p.name)
		}
	}
	return names
}

// operand puts brackets around an expression that has an operator.
func operand(expression string) string {
	if strings.ContainsAny(expression, "+-/%<>") {
		return "(" + expression + ")"
	}
	return expression
}
