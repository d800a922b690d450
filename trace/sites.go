package trace

const (
	// maxStack bounds the frames of a stack that are read.
	maxStack = 1024
	// maxStackedSites bounds the memory that recursion takes. Past it, a new stack keeps only its innermost calls.
	maxStackedSites = 1 << 17
)

// siteTable numbers the sites as they first come.
type siteTable struct {
	programs []int32 // by core
	siteIDs  map[siteKey]SiteID
	// located holds the first site of each address, which has its frames.
	located map[siteKey]SiteID
	// recent spares most look-ups in siteIDs.
	recent [1024]struct {
		siteKey
		id SiteID
	}
}

type siteKey struct {
	address uint64
	program int32
	caller  SiteID
}

func newSiteTable(cores int) siteTable {
	return siteTable{programs: make([]int32, cores), siteIDs: map[siteKey]SiteID{}, located: map[siteKey]SiteID{}}
}

// Stack returns the site of the first of some addresses in a core's program. Each of the others is the call that has led to the one before.
func (out *encoder) Stack(core int32, addresses []uint64) (site SiteID) {
	for i := len(addresses) - 1; i >= 0; i-- {
		site = out.site(core, addresses[i], site)
	}
	return site
}

func (out *encoder) site(core int32, address uint64, caller SiteID) SiteID {
	if address == 0 {
		return 0
	}
	key, recent := siteKey{address, out.programs[core], caller}, &out.recent[(address/2+61*uint64(caller))%uint64(len(out.recent))]
	if recent.siteKey == key {
		return recent.id
	}
	id := out.siteIDs[key]
	switch {
	case id == 0 && caller != 0 && len(out.siteIDs) >= maxStackedSites:
		id = out.site(core, address, 0)
	case id == 0:
		id = out.addSite(core, key)
	}
	recent.siteKey, recent.id = key, id
	return id
}

func (out *encoder) addSite(core int32, key siteKey) SiteID {
	id, place := SiteID(len(out.siteIDs)+1), siteKey{address: key.address, program: key.program}
	out.siteIDs[key] = id
	out.sites = append(out.sites, newSite{len(out.bytes), core, siteRecord{Site{Address: key.address, Caller: key.caller}, out.located[place]}})
	if out.located[place] == 0 {
		out.located[place] = id
	}
	return id
}
