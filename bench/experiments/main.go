// Command experiments repeats the experiments of Ortiz Yepes (2010) on OpenRISC. It
// prints their tables as Markdown, and can bring the manual's page up to date.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
)

func main() {
	page := flag.String("page", "", "rewrite the tables of this Markdown `file`, and the plots that it shows")
	flag.Parse()
	if err := report(*page); err != nil {
		fmt.Fprintln(os.Stderr, "experiments:", err)
		os.Exit(1)
	}
}

func report(page string) error {
	experiments, err := runAll(context.Background())
	if err != nil {
		return err
	}
	for _, e := range experiments {
		fmt.Printf("## %s\n\n%s\n", e.title, e.table())
	}
	if page == "" {
		return nil
	}
	return updatePage(page, experiments)
}
