package machine

// eventQueue is a 4-ary heap in order of (time, sequence).
type eventQueue struct {
	heap     []timedEvent
	sequence uint64
}

type timedEvent struct {
	at       Time
	sequence uint64
	event    Event
}

const heapArity = 4

func (e *timedEvent) before(other *timedEvent) bool {
	return e.at < other.at || e.at == other.at && e.sequence < other.sequence
}

// next returns the time of the earliest event, or Never.
func (q *eventQueue) next() Time {
	if len(q.heap) == 0 {
		return Never
	}
	return q.heap[0].at
}

func (q *eventQueue) push(at Time, event Event) {
	q.sequence++
	q.heap = append(q.heap, timedEvent{})
	heap, hole := q.heap, len(q.heap)-1
	for hole > 0 {
		parent := (hole - 1) / heapArity
		if heap[parent].at <= at {
			break
		}
		heap[hole], hole = heap[parent], parent
	}
	heap[hole] = timedEvent{at, q.sequence, event}
}

func (q *eventQueue) pop() Event {
	heap, size := q.heap, len(q.heap)-1
	first, last := heap[0].event, &heap[size]
	hole := 0
	for child := 1; child < size; child = hole*heapArity + 1 {
		least := child
		for sibling := child + 1; sibling < min(child+heapArity, size); sibling++ {
			if heap[sibling].before(&heap[least]) {
				least = sibling
			}
		}
		if last.before(&heap[least]) {
			break
		}
		heap[hole], hole = heap[least], least
	}
	heap[hole] = *last
	q.heap = heap[:size]
	return first
}
