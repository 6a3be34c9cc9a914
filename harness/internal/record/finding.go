package record

// A Finding is a fault that the sanitizer found, such as a data race.
type Finding struct {
	// Fault is the same in every case that has this kind of fault at these source lines.
	Fault  string `json:"fault"`
	Report string `json:"report"`
}
