package cc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/coremesh/coremesh/tools/cc/internal/cache"
)

// Build compiles one source, in any language, with -O2 -g, unless the cache has the result for its
// present text and that of its headers, and returns the ELF file's path.
func (t *Toolchain) Build(sourcePath string) (elfPath string, err error) {
	source, err := filepath.Abs(sourcePath)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(sourcePath); err != nil {
		return "", err
	}
	return t.buildCached(source, nil)
}

// BuildSource is Build for a text. The name, such as ring.c, appears in reports; its
// extension gives the language, C if there is none. The flags follow -O2 -g.
func (t *Toolchain) BuildSource(name string, text []byte, flags ...string) (elfPath string, err error) {
	name = filepath.Base(name)
	if filepath.Ext(name) == "" {
		name += ".c"
	}
	source := filepath.Join(t.SourceFolder(text), name)
	if !cache.Use(filepath.Dir(source)) || !cache.Holds(source, text) {
		if err := cache.Publish(source, text, 0o666); err != nil {
			return "", err
		}
	}
	return t.buildCached(source, flags)
}

// SourceFolder returns where BuildSource keeps a text.
func (t *Toolchain) SourceFolder(text []byte) string {
	return filepath.Join(t.cache, "sources", cache.Digest(string(text)))
}

// RuntimeFolder returns where the sources of the runtime and of MPI are, once a program is built.
func (t *Toolchain) RuntimeFolder() string { return t.runtime }

func (t *Toolchain) buildCached(source string, flags []string) (string, error) {
	t, flags, err := t.forArguments(flags)
	if err != nil {
		return "", err
	}
	receiptPath := t.receiptPath(source, flags)
	if last, ok := validReceipt(receiptPath); ok {
		return last.ELF, nil
	}
	language, _ := LanguageOf(source)
	request, err := t.parseArguments(flags)
	if err != nil {
		return "", err
	}
	if err := t.buildFor(append(request.languages, language), true, os.Stderr); err != nil {
		return "", err
	}
	defer cache.Prune(t.cache)
	started := time.Now()
	image, inputs, err := t.compileProgram(source, flags)
	if err != nil {
		return "", err
	}
	name := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source)) + ".elf"
	made := receipt{ELF: filepath.Join(t.cache, "programs", cache.Digest(string(image)), name), Inputs: map[string]string{}, Folders: map[string]string{}}
	if err := cache.Publish(made.ELF, image, 0o777); err != nil {
		return "", err
	}
	made.Checksum, err = cache.Checksum(made.ELF)
	if err != nil {
		return "", err
	}
	if len(inputs) == 0 {
		return made.ELF, nil
	}
	for _, input := range inputs {
		made.Inputs[input] = fileDigest(input)
		if info, err := os.Stat(input); err != nil || info.ModTime().After(started) {
			return made.ELF, nil // the compiler may have seen another text, so promise nothing
		}
		if folder := filepath.Dir(input); strings.HasPrefix(input, filepath.Dir(source)) {
			made.Folders[folder] = headerNames(folder)
		}
	}
	encoded, err := json.Marshal(made)
	if err != nil {
		return "", err
	}
	return made.ELF, cache.PublishRecord(receiptPath, encoded)
}

// compileProgram returns the ELF image and the paths of the files that went into
// it, if those are known. The image depends neither on where the source lies nor on the date.
func (t *Toolchain) compileProgram(source string, flags []string) (image []byte, inputs []string, err error) {
	scratch, err := os.MkdirTemp("", "coremesh-cc-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	folder, output, rule := filepath.Dir(source), filepath.Join(scratch, "elf"), filepath.Join(scratch, "rule")
	assemblersRule := filepath.Join(scratch, "assembled") // it has the files of .incbin and .include
	name := filepath.Base(source)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	language, _ := LanguageOf(name)
	workshop, listing := folder, []string{"-MD", "-MT", "elf", "-MF", rule}
	compile := func(own ...string) error {
		request, err := t.parseArguments(slices.Concat(rename(folder, "."), rename(workshop, "."), own, []string{"-O2", "-o", output, name}, flags))
		if err != nil {
			return err
		}
		command, err := t.command(language, t.withParts(workshop, request))
		if err != nil {
			return err
		}
		if _, err := outputIn(workshop, command); err != nil {
			return err
		}
		return t.checkFormats(workshop, request)
	}
	if language == Fortran {
		// The compiler writes modules where it runs, and looks there first, so old ones of the user's do no harm.
		workshop = scratch
		err = os.Symlink(source, filepath.Join(scratch, name))
		err = cmp.Or(err, compile("-I", folder))
	} else {
		err = compile(append(listing, "-pipe", "-Xassembler", "--MD="+assemblersRule)...)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot compile %s: %w", name, err)
	}
	image, err = os.ReadFile(output)
	// Only the preprocessor lists what Fortran includes, and it may garble a source that was not meant for it.
	if language == Fortran && compile(append(listing, "-I", folder, "-cpp", "-fsyntax-only")...) != nil {
		return image, nil, err
	}
	inputs = []string{source}
	text, _ := os.ReadFile(rule) // plain assembly has no rule, and no headers
	assembled, _ := os.ReadFile(assemblersRule)
	headers := prerequisites(string(text))
	for i, input := range slices.Concat(headers, prerequisites(string(assembled))) {
		if !filepath.IsAbs(input) && language == Fortran { // the source, or one of its own modules
			continue
		}
		if !filepath.IsAbs(input) {
			input = folder + string(filepath.Separator) + input // not cleaned: .. may follow a link
		}
		// The assembler also lists the names in .file, which need not exist.
		if _, err := os.Stat(input); err == nil || i < len(headers) {
			inputs = append(inputs, input)
		}
	}
	return image, inputs, err
}

// prerequisites reads the file names in a make rule, as the compiler escapes them.
func prerequisites(rule string) []string {
	_, list, _ := strings.Cut(strings.ReplaceAll(rule, "\\\n", " "), ":")
	names := regexp.MustCompile(`(?:\\ |\S)+`).FindAllString(list, -1)
	unescape := strings.NewReplacer(`\ `, " ", `\#`, "#", "$$", "$")
	for i, name := range names {
		names[i] = unescape.Replace(name)
	}
	return names
}
