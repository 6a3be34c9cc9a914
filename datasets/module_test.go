package datasets_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A module is our source with its types.
type module struct {
	types.Info
	files     *token.FileSet
	functions map[*types.Func]*ast.FuncDecl
	comments  []*ast.CommentGroup
	ours      map[string]*types.Package
	others    types.Importer
}

type finding struct {
	at   token.Position
	text string
}

func (m *module) Import(path string) (*types.Package, error) {
	if ours := m.ours[path]; ours != nil {
		return ours, nil
	}
	return m.others.Import(path)
}

// loadModule reads these packages and those of ours that they import. The types of the rest come from Go's build cache.
func loadModule(t *testing.T, packages ...string) *module {
	const format = "{{.ImportPath}}\t{{.Export}}\t{{.Dir}}{{range .GoFiles}}\t{{.}}{{end}}"
	listing, err := exec.Command("go", slices.Concat([]string{"list", "-export", "-deps", "-f", format}, packages)...).Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	m := &module{
		Info: types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		},
		files: token.NewFileSet(), functions: map[*types.Func]*ast.FuncDecl{}, ours: map[string]*types.Package{},
	}
	exports := map[string]string{}
	m.others = importer.ForCompiler(m.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	// Each package is listed after those that it imports.
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if exports[fields[0]] = fields[1]; strings.HasPrefix(fields[0], "clsuite/") {
			if err := m.read(fields[0], fields[2], fields[3:]); err != nil {
				t.Fatal(err)
			}
		}
	}
	return m
}

func (m *module) read(path, folder string, names []string) (err error) {
	files := make([]*ast.File, len(names))
	for i, name := range names {
		if files[i], err = parser.ParseFile(m.files, filepath.Join(folder, name), nil, parser.ParseComments); err != nil {
			return err
		}
	}
	if m.ours[path], err = (&types.Config{Importer: m}).Check(path, m.files, files, &m.Info); err != nil {
		return err
	}
	for _, file := range files {
		m.comments = append(m.comments, file.Comments...)
		for _, declaration := range file.Decls {
			if function, is := declaration.(*ast.FuncDecl); is {
				m.functions[m.Defs[function.Name].(*types.Func)] = function
			}
		}
	}
	return nil
}

func (m *module) eachFunctionUsed(in ast.Node, visit func(*ast.Ident, *types.Func)) {
	for node := range ast.Preorder(in) {
		name, _ := node.(*ast.Ident)
		if used, is := m.Uses[name].(*types.Func); is {
			visit(name, used.Origin())
		}
	}
}

func (m *module) signatureOf(function ast.Node) *types.Signature {
	if declared, is := function.(*ast.FuncDecl); is {
		return m.Defs[declared.Name].Type().(*types.Signature)
	}
	return m.TypeOf(function.(*ast.FuncLit)).(*types.Signature)
}

func (m *module) linesSaying(comment string) (lines []int) {
	for _, group := range m.comments {
		if group.List[0].Text == comment {
			lines = append(lines, m.files.Position(group.Pos()).Line)
		}
	}
	return lines
}
