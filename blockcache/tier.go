package blockcache

type nativeTier struct{}

type heat struct{}

func (*block) learnFunction(*block)    {}
func newNativeTier(*Cache) *nativeTier { return nil }
func (*nativeTier) close()             {}
