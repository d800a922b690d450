package bindings

// Parameter is one of a call in C.
type Parameter struct {
	Name    string
	Written bool
	// Wide says that it has 64 bits on every core.
	Wide bool
	// Ignorable says that it may be MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE.
	Ignorable bool
}

// Signatures returns the parameters of C's calls, by their names without MPI_.
func Signatures() map[string][]Parameter {
	signatures := map[string][]Parameter{}
	for _, c := range readTable() {
		if !c.isIn(plainC) {
			continue
		}
		for _, a := range c.arguments {
			signatures[c.name] = append(signatures[c.name], Parameter{
				Name: a.name, Written: a.intent != "in", Wide: a.intent == "in" && a.c == "MPI_Offset", Ignorable: a.intent == "out" && a.isStatus(),
			})
		}
	}
	return signatures
}
