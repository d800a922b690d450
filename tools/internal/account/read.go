package account

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/coremesh/coremesh/machine"
	"github.com/coremesh/coremesh/platform"
	"github.com/coremesh/coremesh/trace"
	"github.com/coremesh/coremesh/trace/profile"
)

func read(path string) (_ *Run, err error) {
	r := &Run{Traced: true}
	r.File, err = locate(path)
	if err != nil {
		return nil, err
	}
	err = r.ReadTrace(func(reader *trace.Reader) (err error) {
		r.Profile, err = profile.Read(reader)
		if err != nil {
			return err
		}
		r.Cut = reader.Cut
		return cmp.Or(decode(reader.Header.Setup, &r.Setup), decode(reader.Result, &r.whole))
	})
	if errors.Is(err, trace.ErrNotTrace) {
		err = r.readResult()
	}
	if err != nil {
		return nil, err
	}
	if r.Setup != nil && (r.Setup.Platform.Validate() != nil || r.Setup.Platform.CoreCount() != len(r.Cores) || r.Setup.Platform.Cores[0].Clock == 0) {
		return nil, fmt.Errorf("%s is damaged: its platform is not that of its cores; make it again", r.File)
	}
	if r.whole != nil && (r.Setup == nil || len(r.whole.Cores) != len(r.Cores)) {
		r.whole = nil // the run has not come to start
	}
	for id := range r.Cores {
		if r.Cores[id].Recorded {
			r.Ranks = append(r.Ranks, int32(id))
		}
	}
	if r.whole != nil && !r.IsPartial() {
		r.Result = r.whole
	}
	r.groups, r.bySamples = groupsOf(r.Setup, len(r.Cores)), r.CallTree.Samples >= enoughSamples
	r.settle()
	return r, nil
}

// ReadTrace reads the File from its start.
func (r *Run) ReadTrace(read func(*trace.Reader) error) error {
	if info, err := os.Stat(r.File); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file: give one that `coremesh run --trace` or `--stats` has written", r.File)
	}
	file, err := os.Open(r.File)
	if err != nil {
		return fmt.Errorf("cannot read %s (%w): check the path", r.File, errors.Unwrap(err))
	}
	defer file.Close()
	reader, err := trace.NewReader(file)
	if err == nil {
		err = read(reader)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", r.File, err)
	}
	return nil
}

func decode[Record platform.Setup | platform.Result](text json.RawMessage, record **Record) error {
	if len(text) > 0 && json.Unmarshal(text, record) != nil {
		return errors.New("its account of the run is damaged: record it again")
	}
	return nil
}

// readResult makes a profile without calls, and without the critical path.
func (r *Run) readResult() (err error) {
	r.whole, err = platform.ReadResult(r.File)
	if err != nil {
		return fmt.Errorf("%w, or a trace with `coremesh run --trace FILE`", err)
	}
	result, cores := r.whole, len(r.whole.Cores)
	if cores == 0 || len(result.Setup.Programs) == 0 {
		return fmt.Errorf("%s is damaged: it has no cores or no program; make it again", r.File)
	}
	p := &profile.Profile{
		Header: trace.Header{Program: result.Setup.Programs[0].Name, Cores: cores, Clock: trace.VirtualClock},
		End:    result.Time, Cores: make([]profile.Core, cores), Traffic: profile.NewMatrix(cores),
		Messages: result.Messages, Bytes: result.Bytes, Regions: sumRegions(result.Regions), Threads: threadsOf(result.Threads),
	}
	p.Stealing.StealCounts = profile.StealCounts{Requests: result.Worksteal.Requests, Steals: result.Worksteal.Steals, Tasks: result.Worksteal.Tasks}
	for id := range result.Cores {
		c := &result.Cores[id]
		p.Cores[id] = profile.Core{Split: profile.Split{c.Time - c.Wait - c.Library, c.Library, c.Wait}, Tasks: c.Tasks, End: c.Time, Recorded: true}
	}
	for _, pair := range result.Network.Traffic {
		if uint(pair.From) < uint(cores) && uint(pair.To) < uint(cores) {
			p.Traffic.Add(pair.From, pair.To, pair.Messages, pair.Bytes)
			p.Cores[pair.From].Sent += pair.Messages
			p.Cores[pair.To].Received += pair.Messages
		}
	}
	r.Profile, r.Setup, r.Traced = p, &result.Setup, false
	return nil
}

func sumRegions(results []machine.RegionResult) (regions []*profile.Region) {
	byName := map[string]*profile.Region{}
	for _, result := range results {
		region := byName[result.Name]
		if region == nil {
			region = &profile.Region{Name: result.Name}
			byName[result.Name], regions = region, append(regions, region)
		}
		region.Add(int32(result.Core), int32(result.Thread), result.Calls, result.Time)
	}
	slices.SortStableFunc(regions, func(a, b *profile.Region) int { return cmp.Compare(b.Time, a.Time) })
	return regions
}
