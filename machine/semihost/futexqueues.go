package semihost

import "slices"

// keptQueues is how many stay though they are empty, since most are soon used again.
const keptQueues = 256

// futexQueues holds the threads that wait at each address, in order.
type futexQueues struct {
	queues map[uint64]*[]*thread
	// taken is lent out, to spare allocations.
	taken []*thread
}

func (f *futexQueues) add(address uint64, t *thread) {
	queue := f.queues[address]
	if queue == nil {
		if f.queues == nil {
			f.queues = map[uint64]*[]*thread{}
		}
		queue = new([]*thread)
		f.queues[address] = queue
	}
	t.wait.futex, *queue = address, append(*queue, t)
}

// take removes the first count threads that are chosen. The list lasts until the next call.
func (f *futexQueues) take(address uint64, count int, chosen func(*thread) bool) []*thread {
	queue := f.queues[address]
	if queue == nil {
		return nil
	}
	f.taken = f.taken[:0]
	*queue = slices.DeleteFunc(*queue, func(t *thread) bool {
		takes := len(f.taken) < count && chosen(t)
		if takes {
			f.taken = append(f.taken, t)
		}
		return takes
	})
	if len(*queue) == 0 && len(f.queues) > keptQueues {
		delete(f.queues, address)
	}
	return f.taken
}
