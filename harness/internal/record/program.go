package record

import "encoding/json"

// A Program is what the OpenCL compiler made of a case's source.
type Program struct {
	// SHA256 is "" unless the runtime gives code that is the same from build to build. Form says what was hashed.
	SHA256 string   `json:"sha256,omitempty"`
	Form   CodeForm `json:"form,omitempty"`
	// Kernels are those that were launched, in that order.
	Kernels []Kernel `json:"kernels"`
}

// GobEncode is for a worker's reply. gob itself would turn a pointer to 0, which means none, into nil, which means
// that nothing is known.
func (p *Program) GobEncode() ([]byte, error) { return json.Marshal(p) }

// GobDecode undoes GobEncode.
func (p *Program) GobDecode(data []byte) error { return json.Unmarshal(data, p) }

// A CodeForm is how far a program has been compiled.
type CodeForm string

// The forms. The machine code that comes of PTX also depends on NVIDIA's driver.
const (
	MachineCode CodeForm = "machine-code"
	PTX         CodeForm = "ptx"
)

// A Kernel is the resources that one kernel function takes. What the runtime does not tell is left out.
type Kernel struct {
	Name string `json:"name"`
	// GroupSize and LocalBytes are those of a work-group in the kernel's largest launch. GroupSize is 0 if
	// the runtime picked it.
	GroupSize  int `json:"work_group_size,omitempty"`
	LocalBytes int `json:"local_bytes"`
	// These figures are per work-item.
	PrivateBytes *int `json:"private_bytes,omitempty"`
	Registers    int  `json:"registers,omitempty"`
	SpillBytes   *int `json:"spill_bytes,omitempty"`
}
