package cdp

import (
	"io"
	"sync"
)

// Queue passes messages on in order, and never makes the sender wait.
type Queue struct {
	mu       sync.Mutex
	arrived  sync.Cond
	messages [][]byte
	closed   bool
}

// NewQueue makes an empty queue.
func NewQueue() *Queue {
	q := &Queue{}
	q.arrived.L = &q.mu
	return q
}

// Write adds a message. It fails once the queue is closed.
func (q *Queue) Write(message []byte) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return io.ErrClosedPipe
	}
	q.messages = append(q.messages, message)
	q.arrived.Signal()
	return nil
}

// Read waits for the next message. It fails once the queue is closed.
func (q *Queue) Read() ([]byte, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.messages) == 0 && !q.closed {
		q.arrived.Wait()
	}
	if q.closed {
		return nil, io.EOF
	}
	message := q.messages[0]
	q.messages[0], q.messages = nil, q.messages[1:]
	return message, nil
}

// Close drops what is left.
func (q *Queue) Close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed, q.messages = true, nil
	q.arrived.Broadcast()
}
