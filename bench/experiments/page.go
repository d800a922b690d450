package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// updatePage redraws each experiment's plot, and replaces the table below it.
func updatePage(path string, experiments []experiment) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for _, e := range experiments {
		place := regexp.MustCompile(`\]\(([\w/]*` + e.name + `\.svg)\)\n\n((?:\|.*\n)*)`).FindSubmatchIndex(text)
		if place == nil {
			return fmt.Errorf("%s does not show %s.svg", path, e.name)
		}
		if err := e.plot(filepath.Join(filepath.Dir(path), string(text[place[2]:place[3]]))); err != nil {
			return err
		}
		text = fmt.Appendf(nil, "%s%s%s", text[:place[4]], e.table(), text[place[5]:])
	}
	return os.WriteFile(path, text, 0o666)
}
