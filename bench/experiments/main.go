// Command experiments repeats the experiments of Ortiz Yepes (2010) on OpenRISC. It
// prints their tables as Markdown, and can draw their plots.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	plots := flag.String("plots", "", "write a plot of each experiment into this `folder`")
	flag.Parse()
	if err := report(*plots); err != nil {
		fmt.Fprintln(os.Stderr, "experiments:", err)
		os.Exit(1)
	}
}

func report(plots string) error {
	experiments, err := runAll(context.Background())
	if err != nil {
		return err
	}
	for _, e := range experiments {
		fmt.Printf("## %s\n\n%s\n", e.title, e.table())
		if plots == "" {
			continue
		}
		if err := os.MkdirAll(plots, 0o777); err != nil {
			return err
		}
		if err := e.plot(filepath.Join(plots, e.name+".svg")); err != nil {
			return err
		}
	}
	return nil
}
