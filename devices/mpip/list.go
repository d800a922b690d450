package mpip

// listKind selects one of the lists that a transfer can be on at once.
type listKind int

const (
	matchList   listKind = iota // of unmatched messages, or of unmatched receives
	waitingList                 // for room in an inbox, or for a lock
	listKinds
)

type link struct{ previous, next *transfer }

// list is a doubly linked list through the transfers themselves.
type list struct{ head, tail *transfer }

func (l *list) push(kind listKind, t *transfer) {
	t.links[kind] = link{previous: l.tail}
	if l.tail == nil {
		l.head = t
	} else {
		l.tail.links[kind].next = t
	}
	l.tail = t
}

func (l *list) remove(kind listKind, t *transfer) {
	around := t.links[kind]
	if around.previous == nil {
		l.head = around.next
	} else {
		around.previous.links[kind].next = around.next
	}
	if around.next == nil {
		l.tail = around.previous
	} else {
		around.next.links[kind].previous = around.previous
	}
}
