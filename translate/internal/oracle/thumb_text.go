package oracle

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	thumbIndirect = regexp.MustCompile(`^(bl?x |tb[bh] |(mov|add|ldrt?(\.w)?) pc,|(pop|ldm).*pc\})`)
	thumbStops    = regexp.MustCompile(`^(bkpt|udf|wfi)`)
	thumbLeaves   = regexp.MustCompile(`^(b\.[nw] |bl |bl?x |mov pc|svc)`)
)

var (
	// objdump knows other profiles, coprocessors and vectors, and ignores some bits that must be fixed.
	thumbVectors = regexp.MustCompile(`^\.inst 0x([ef]f|f9[02468ace])`)
	thumbForeign = regexp.MustCompile(`^(@|(bf(l|x|csel| )|bl?x|bl?xns|cps|srs|rfe|crc32|hlt|setend|setpan|[wd]ls|le|lda|stl|(ld|st)rexd|cdp|[ls][dt]c|[ls]fm|[ls][dt]f|mc?r|cf|dvf)|` +
		`v(cmla|cadd|u?s?u?dot|dup|ins|jcvt|movx|m(rs|sr)|mov\.(32|[su]?(8|16))|cmpe?\.f.. \w+, #0))|` +
		`^(pl[di]w?|(ld|st)r\w*\.w \w+,) \[\w+, \w+(, lsl #.)?\]|\?|<undefined>|<invalid|bf16|\[pc, |\b(d(1[6-9]|[23]\d)|q\d+)\b|^v\S*\.f?16\b|^vcvt\.[su]\d+\.f16|\bf[0-7], |^v(ld|st)r [A-Z]`)
	// The architecture leaves these unpredictable, or as hints that later ones have named.
	thumbUndefined = regexp.MustCompile(`^(b(al|nv)\.w |it\w* nv|bf[ci] .*#(-\d+|0)$|[su]sat .*#32$|smm\w+ (pc|.*pc$)|m(rs \w+,|sr) \d|msr \w+_,|nop\S* \{|` +
		`ldm\S* pc|ldrs?[bh]\S* pc,|str\S* \w+, \[pc)`)
	thumbRepeats   = regexp.MustCompile(`^((?:rev\S*\.w|rbit|clz) \w+), .*`)
	thumbFloatList = regexp.MustCompile(`^v(push|pop|ldm|stm)`)
	thumbLongList  = regexp.MustCompile(`-d([6-9]\d|1\d\d)\}`)

	// Writing back an offset of zero changes nothing, and objdump shows it only at times.
	thumbNoOffset = regexp.MustCompile(`(\[\w+)(, #-?0)?\]!`)
	thumbComment  = regexp.MustCompile(`\s*@.*`)
	thumbSynonyms = strings.NewReplacer(
		"#-0", "#0", ", #-0]", "]", "mov r8, r8", "nop", "dsb #0", "ssbb", "dsb #4", "pssbb", "dsb #12", "dfb",
		"b nsh", "b un",
		"APSR_nzcvqg", "CPSR_fs", "APSR_nzcvq", "CPSR_f", "APSR_g", "CPSR_s", ", APSR", ", CPSR", "XPSR", "PSR")
	thumbSuffixes = regexp.MustCompile(`^(isb) .*|^(ldrs?[bh]?)(?:t|\.w)( \w+, \[pc)|^(msr (?:IA|EA|X)PSR)_\w*`)
)

func thumbSameText(ours, objdump string) bool {
	switch {
	case strings.HasPrefix(ours, "."):
		return thumbVectors.MatchString(ours) || thumbForeign.MatchString(objdump)
	case thumbUndefined.MatchString(ours):
		return true
	case thumbFloatList.MatchString(ours) && (strings.HasPrefix(objdump, "f") || strings.Contains(objdump, "overflow") ||
		emptyList(objdump) || thumbLongList.MatchString(ours)):
		return true
	}
	plain := func(text string) string {
		text = thumbRepeats.ReplaceAllString(thumbComment.ReplaceAllString(text, ""), "$1")
		text = thumbNoOffset.ReplaceAllString(text, "$1]")
		return thumbSynonyms.Replace(thumbSuffixes.ReplaceAllString(text, "$1$2$3$4"))
	}
	return plain(ours) == plain(objdump)
}

// emptyList reports whether a list of floating-point registers ends before it starts.
func emptyList(text string) bool {
	var first, last int
	_, list, _ := strings.Cut(strings.NewReplacer("s", "", "d", "").Replace(text), "{")
	n, _ := fmt.Sscanf(list, "%d-%d", &first, &last)
	return n == 2 && last < first
}
