package cmd

import (
	"flag"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "add what is new to testdata/promised.txt")

// TestPromises holds the exported Go names, the flags, the exit codes and the JSON
// keys against a list. Whatever is on it works in every later release, so a line
// is only ever added.
func TestPromises(t *testing.T) {
	const list = "testdata/promised.txt"
	have := slices.Concat(goNames(t), goValues(t), flagNames(), jsonKeys(), []string{
		fmt.Sprint("exit failed ", exitFailed), fmt.Sprint("exit usage ", exitUsage), fmt.Sprint("exit interrupted ", exitInterrupted),
		fmt.Sprint("exit diff different ", exitDifferent), fmt.Sprint("exit diff trouble ", exitTrouble),
	})
	text, err := os.ReadFile(list)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(have, line) {
			t.Errorf("broken: %s", line)
		}
	}
	for _, line := range have {
		if !slices.Contains(promised, line) && !*update {
			t.Errorf("new, and to be kept for good (go test ./cmd -run Promises -update): %s", line)
		}
	}
	if *update {
		all := slices.Compact(slices.Sorted(slices.Values(append(promised, have...))))
		if err := os.WriteFile(list, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func goNames(t *testing.T) (lines []string) {
	paths, err := filepath.Glob("../*/*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			declared := declarations(node)
			for _, text := range declared {
				lines = append(lines, fmt.Sprintf("go %s.%s", file.Name, text))
			}
			_, isFunction := node.(*ast.FuncDecl)
			return declared == nil && !isFunction
		})
	}
	return lines
}

func declarations(node ast.Node) (lines []string) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		receiver := strings.TrimPrefix(strings.Join(typesOf(n.Recv), ""), "*")
		if receiver == "" || ast.IsExported(receiver) {
			name := strings.TrimPrefix(receiver+"."+n.Name.Name, ".")
			lines = []string{fmt.Sprintf("%s(%s) (%s)", name, strings.Join(typesOf(n.Type.Params), ", "), strings.Join(typesOf(n.Type.Results), ", "))}
		}
	case *ast.TypeSpec:
		structure, ok := n.Type.(*ast.StructType)
		if !ok {
			return []string{n.Name.Name + " " + types.ExprString(n.Type)}
		}
		lines = []string{n.Name.Name + " struct"}
		for _, field := range structure.Fields.List {
			for _, name := range field.Names {
				lines = append(lines, fmt.Sprintf("%s.%s %s", n.Name, name, types.ExprString(field.Type)))
			}
		}
	case *ast.ValueSpec:
		for i, name := range n.Names {
			lines = append(lines, name.Name)
			if i >= len(n.Values) { // as in "var X T", or after iota
				continue
			}
			if literal, ok := n.Values[i].(*ast.BasicLit); ok {
				lines[i] += " = " + literal.Value
			}
		}
	}
	return lines
}

// goValues lists the exported variables and constants as the compiler sees them,
// since their source seldom spells out a type or the value of an iota.
func goValues(t *testing.T) (lines []string) {
	listing, err := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", "../cmd", "../codec", "../convert", "../gpu").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		path, exportFile, _ := strings.Cut(strings.TrimSpace(line), " ")
		open := func(string) (io.ReadCloser, error) { return os.Open(exportFile) }
		compiled, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, typedValues(compiled)...)
	}
	return lines
}

func typedValues(p *types.Package) (lines []string) {
	for _, name := range slices.DeleteFunc(p.Scope().Names(), func(name string) bool { return !ast.IsExported(name) }) {
		object := p.Scope().Lookup(name)
		line := "go " + types.ObjectString(object, (*types.Package).Name)
		switch object := object.(type) {
		case *types.Var:
			lines = append(lines, line)
		case *types.Const:
			lines = append(lines, line+" = "+object.Val().ExactString())
		}
	}
	return lines
}

func TestIotaAndInferredTypesAreListed(t *testing.T) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "", "package p; type T int; const (A T = iota; B); var V = B; var W []T", 0)
	if err != nil {
		t.Fatal(err)
	}
	checked, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Concat(declarations(file.Decls[1].(*ast.GenDecl).Specs[1]), typedValues(checked))
	if want := []string{"B", "go const p.A p.T = 0", "go const p.B p.T = 1", "go var p.V p.T", "go var p.W []p.T"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func typesOf(fields *ast.FieldList) (names []string) {
	for i := 0; fields != nil && i < len(fields.List); i++ {
		names = append(names, slices.Repeat([]string{types.ExprString(fields.List[i].Type)}, max(len(fields.List[i].Names), 1))...)
	}
	return names
}

func flagNames() (lines []string) {
	root := new(app).rootCommand()
	for _, command := range append(slices.Clone(root.Commands()), root) {
		lines = append(lines, "command "+command.CommandPath())
		command.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("flag %s --%s -%s", command.CommandPath(), f.Name, f.Shorthand), " -"))
		})
	}
	return lines
}

func jsonKeys() (lines []string) {
	var walk func(path string, t reflect.Type)
	walk = func(path string, t reflect.Type) {
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct {
			lines = append(lines, fmt.Sprintf("json %s %s", path, t.Kind()))
			return
		}
		for field := range t.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			walk(path+"."+key, field.Type)
		}
	}
	walk("convert", reflect.TypeFor[resultJSON]())
	walk("info", reflect.TypeFor[infoJSON]())
	walk("stats", reflect.TypeFor[statsJSON]())
	walk("diff", reflect.TypeFor[diffJSON]())
	walk("backends", reflect.TypeFor[backendJSON]())
	return lines
}
