package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// exportedNames lists the names, fields and methods that another module can use, with their types.
// x/exp's apidiff would need the release's export data, which is binary and ages with the toolchain.
func exportedNames(b build) (lines []string, err error) {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./suite", "./harness/...", "./datasets/...")
	list.Dir = b.tree
	stdout, err := output(list)
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	var public []string
	for line := range strings.Lines(string(stdout)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		path, name := fields[0], fields[1]
		exports[path] = fields[2]
		if strings.HasPrefix(path, "clsuite/") && name != "main" && !isInternal(path) {
			public = append(public, path)
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range public {
		pkg, err := compiled.Import(path)
		if err != nil {
			return nil, err
		}
		lines = append(lines, namesOf(pkg)...)
	}
	return lines, nil
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

func namesOf(pkg *types.Package) (lines []string) {
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		prefix := pkg.Path() + "." + name
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			lines = append(lines, fmt.Sprintf("%s const %s = %s", prefix, describe(object.Type()), object.Val().ExactString()))
		case *types.Var:
			lines = append(lines, prefix+" var "+describe(object.Type()))
		case *types.Func:
			lines = append(lines, prefix+" "+describe(object.Type()))
		case *types.TypeName:
			lines = append(lines, membersOf(prefix, types.Unalias(object.Type()))...)
		}
	}
	return lines
}

// membersOf gives each field and method a line of its own, so that a type may gain more. An interface
// may not, and is one line.
func membersOf(prefix string, t types.Type) (lines []string) {
	head := prefix + " type"
	if named, ok := t.(*types.Named); ok {
		head += typeParameters(named.TypeParams())
	}
	if types.IsInterface(t) {
		return []string{head + " " + describe(t.Underlying())}
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		lines = append(lines, head+" struct")
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, prefix+"."+field.Name()+" field "+describe(field.Type()))
			}
		}
		if len(lines) > 1 && types.Comparable(t) {
			lines = append(lines, prefix+" is comparable")
		}
	} else {
		lines = append(lines, head+" "+describe(t.Underlying()))
	}
	for receiver, of := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for method := range types.NewMethodSet(of).Methods() {
			if method.Obj().Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s on a %s %s", prefix, method.Obj().Name(), receiver, describe(method.Type())))
			}
		}
	}
	return lines
}

// describe writes a type without what may change freely: the names of parameters, and the place of
// an internal package.
func describe(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		parameters := describeAll(t.Params())
		if last := len(parameters) - 1; t.Variadic() {
			parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
		}
		return fmt.Sprintf("func%s(%s) (%s)", typeParameters(t.TypeParams()), strings.Join(parameters, ", "), strings.Join(describeAll(t.Results()), ", "))
	case *types.Slice:
		return "[]" + describe(t.Elem())
	}
	return types.TypeString(t, func(pkg *types.Package) string {
		if isInternal(pkg.Path()) {
			return "internal"
		}
		return pkg.Name()
	})
}

func describeAll(tuple *types.Tuple) (described []string) {
	for v := range tuple.Variables() {
		described = append(described, describe(v.Type()))
	}
	return described
}

func typeParameters(list *types.TypeParamList) string {
	if list.Len() == 0 {
		return ""
	}
	var described []string
	for parameter := range list.TypeParams() {
		described = append(described, parameter.String()+" "+describe(parameter.Constraint()))
	}
	return "[" + strings.Join(described, ", ") + "]"
}
