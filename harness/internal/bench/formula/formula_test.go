package formula

import (
	"fmt"
	"strings"
	"testing"

	"clsuite/internal/format/element"
	"clsuite/internal/format/scalar"
)

var sample = Scope{}.With(map[string]any{
	"n": int64(10), "a": 2.5, "i": 1, "form": "wide",
	"x": []float64{3, 1, 4}, "in": []int{5, 7, 9}, "sum": []int{2, 4}, "exp": 3,
	Lane: 1, "type": "double2", "grid": []int{1, 2, 3, 4, 5, 6}, shapePrefix + "grid": []int{2, 3}, "Body": body().Outline(), "bodies": bodies(),
})

func body() *element.Type {
	id, _ := element.Named("char")
	position, _ := element.Named("float3")
	t, _ := element.StructOf("Body", []element.Member{{Name: "x", Type: id}, {Name: "position", Type: position}})
	return t
}

// bodies holds 0, 1, 2 and so on in its components.
func bodies() any {
	t := body()
	array := make([]byte, 2*t.Size)
	for n := range 8 {
		t.Store(array, n/4, n%4, scalar.Int(int64(n)))
	}
	elements := NewElements(t, 2)
	elements.Load(array)
	return elements.All()
}

var values = map[string]string{
	"a * x[i] + in[i]":                              "9.5",
	"n / 4":                                         "2.5",
	"int(n / 4) + n % 4":                            "4",
	"roundup(n, 4)":                                 "12",
	"roundup(n / 4, 2)":                             "4",
	"ceildiv(n, 5)":                                 "2",
	"sqrt(x[2]) + pow(2, exp)":                      "10",
	"float32(0.1) == 0.1":                           "0",
	"form == 'wide' ? 1 : 2":                        "1",
	"bitxor(in[0], 1)":                              "4",
	"9007199254740993 + i":                          "9007199254740994",
	"sum(0..2, x[#] * in[#])":                       "58",
	"sum(sum) + sum[i]":                             "10",
	"sum(0..i, sum(0..#, x[#]))":                    "7",
	"sum(x, abs(# - 2))":                            "4",
	"count(in, # > 5 + i)":                          "2",
	"sort(x)[i]":                                    "3",
	"x[i] / max(x)":                                 "0.25",
	"let k = 2; sum(x[:k]) + x[k]":                  "8",
	"(n / 2) % 3 + in[n / 5 % 2]":                   "7",
	"-7 % (i + 2)":                                  "-1",
	"at(grid, i, 1)":                                "5",
	"at(grid, i - 5, n) + at(grid, n / 2, -1)":      "7",
	"sum(-1..1, at(grid, 0, i + #))":                "6",
	"sizeof(float3) + sizeof(type) + sizeof('int')": "36",
	"sizeof(Body)":                                  "32",
	"bodies[i].x + bodies[i].position.z":            "11",
	"bodies[0].position[i] * bodies[0].position.s2": "6",
	"sum(bodies, .position.x)":                      "6",
	"{ k: 2 }.k":                                    "2",
	"random(i) != random(0) && random(i) < 1":       "1",
	"let random = 2; let at = 1; let lane = 0; x[random] + x[at] + x[lane]": "8",
	"i > 5 ? abs(x[99]) : -1": "-1",
}

func TestValues(t *testing.T) {
	for text, want := range values {
		f, err := Compile(text, sample.With(Scope{"i": 0}), "i")
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		f.Set("i", 1)
		if got, err := f.Number(); err != nil || got.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, got, err, want)
		}
	}
}

var mistakes = map[string]string{
	"a * xx[i]":              `unknown name "xx": did you mean "x"?`,
	"round_up(n, 4)":         `did you mean "roundup"?`,
	"now()":                  `unknown function "now"`,
	"n +":                    "unexpected token",
	"x":                      "whole array",
	"form":                   "not a number",
	"x[3]":                   "out of range",
	"n % (i - 1)":            "divide by zero",
	"roundup(n, 0)":          "multiple of 0",
	"(n / 4) % 2":            "write int(a / b) % c",
	"x[n / 5]":               "write int(a / b)",
	"at(x, 0, 0)":            "needs the shape of x",
	"at(grid, 0)":            "needs 2 indices",
	"at(grid, 0.5, 0)":       "whole numbers",
	"at()":                   "a buffer's name",
	"sizeof(flot)":           `did you mean "float"`,
	"sizeof(n)":              "takes a type",
	"bodies[0].positon.x":    `did you mean "position"`,
	"bodies[0].position.w":   "no lane",
	"bodies[0].position":     "pick one number",
	"2 * bodies[0].position": "pick one number",
	"sqrt(1, 2)":             "takes 1 arguments",
	"sum(1..99999999999)":    "memory budget",
	strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000): "past the limit",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Evaluate(text, sample); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.40s: got %v, want one line with %q", text, err, want)
		}
	}
}

// A call that does not vary is made at compile time, so a later change to its array cannot show.
func TestWhatDoesNotVaryIsComputedOnce(t *testing.T) {
	x := []float64{1, 3}
	f, err := Compile("x[i] / sum(x)", Scope{"x": x, "i": 0}, "i")
	if err != nil {
		t.Fatal(err)
	}
	x[1] = 100
	if got, err := f.Number(); err != nil || got.Float() != 0.25 {
		t.Errorf("got %v, %v; want 0.25", got, err)
	}
}

// A remembered result cannot show a later change to its array, and a result for another row or column must.
func TestACallIsMadeOnceForEachRowOrColumn(t *testing.T) {
	for text, want := range map[string]string{
		"sum(0..n-1, at(x, row, #))":                                  "[3 3 70 70]",
		"sum(0..1, at(x, #, column))":                                 "[4 60 4 60]",
		"sum(0..n-1, x[int(i / n) * n + #])":                          "[3 3 70 70]",
		"sum(0..n-1, x[i - i % n + #])":                               "[3 3 70 70]",
		"max(x[row * n:(row + 1) * n])":                               "[2 2 40 40]",
		"let r = x[row * n:row * n + n]; sum(r)":                      "[3 3 70 70]",
		"let c = 0..n-1; sum(c, at(x, row, #))":                       "[3 3 70 70]",
		"let m = max(x[row*n:row*n+n]); sum(0..1, at(x, row, #) - m)": "[-1 -1 -10 -10]",
		"sum(0..0, i + sum(0..1, at(x, row, #)))":                     "[3 4 72 73]",
		"sort(x[row * n:row * n + n], 'desc')[column]":                "[2 1 40 30]",
		// These change with every element, or with the call around them.
		"sum(0..0, x[i + #])":                        "[1 20 30 40]",
		"sum(0..1, sum(0..#, # + row))":              "[1 1 4 4]",
		"sum(0..1, let k = #; sum(0..1, k * i + #))": "[2 4 6 8]",
		"sum(0..0, row > 0 ? i % row + 1 : x[i])":    "[1 20 1 1]",
	} {
		x := []int{1, 2, 3, 4}
		scope := Scope{"x": x, "n": 2, "i": 0, "row": 0, "column": 0}
		scope.SetShape("x", []int{2, 2})
		f, err := Compile(text, scope, "i", "row", "column")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for i := range x {
			f.Set("i", i)
			f.Set("row", i/2)
			f.Set("column", i%2)
			value, err := f.Number()
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, value.String())
			copy(x, []int{10, 20, 30, 40})
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestArithmeticOnVectorsGoesLaneByLane(t *testing.T) {
	scope := Scope{"x": [][2]float64{{1, 4}, {9, 16}}, "previous": [2]float64{0, 7}, "i": 1, Lane: 1}
	for text, want := range map[string]string{
		"2 * x[i] - previous":              "[25]",
		"-sqrt(x[i]) + max(x[0], 5)":       "[1]",
		"sum(0..1, x[#])":                  "[20]",
		"x[i] * x[i].x":                    "[144]",
		"x[i]":                             "[9 16] at once",
		"let v = x[i]; [v.y, x[0][0] + 1]": "[16 2] at once",
	} {
		f, byLane, err := CompileLanewise(text, scope, "i", Lane)
		if err != nil {
			t.Fatal(err)
		}
		numbers, err := f.Numbers(nil)
		got := fmt.Sprint(numbers)
		if !byLane {
			got += " at once"
		}
		if err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, seeds := range []map[string]string{values, mistakes} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _, _ = CompileLanewise(text, sample)
		_, unparsed := Uses(text, sample)
		if _, err := Evaluate(text, sample); err == nil && unparsed != nil {
			t.Errorf("it has a value, and yet Uses says %v", unparsed)
		}
	})
}
