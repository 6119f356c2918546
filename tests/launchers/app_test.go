package app

import (
	"testing"
	"time"
)

var sum int

func spin(length time.Duration) {
	for start := time.Now(); time.Since(start) < length; {
		for i := 0; i < 99999; i++ {
			sum += i
		}
	}
}

//go:noinline
func hot() { spin(60 * time.Millisecond) }

// A goroutine that sleeps is on no thread's stack, so this one computes too.
//
//go:noinline
func rest() { spin(140 * time.Millisecond) }

func TestWork(*testing.T) {
	for turn := 0; turn < 10; turn++ {
		hot()
		rest()
	}
}
