// Sorts numbers under Go's CPU profiler, and writes sort.pprof.
package main

import (
	"math/rand"
	"os"
	"runtime/pprof"
	"sort"
)

func main() {
	file, _ := os.Create("sort.pprof")
	pprof.StartCPUProfile(file)
	defer pprof.StopCPUProfile()
	for range 30 {
		sort.Ints(rand.Perm(100_000))
	}
}
