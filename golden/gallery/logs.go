// Parses, counts and packs the lines of a log.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"runtime/pprof"
	"sort"

	"gopkg.in/yaml.v3"
)

type Request struct {
	Path   string
	Status int
	Tags   []string
}

var item = regexp.MustCompile(`^/items/(\d+)/([a-z]+)$`)

func generate() (lines [][]byte) {
	for i := 0; i < 4000; i++ {
		line, _ := json.Marshal(Request{fmt.Sprintf("/items/%d/price", i%700), 200 + i%3, []string{"web", "eu"}})
		lines = append(lines, line)
	}
	return
}

func parse(lines [][]byte) []Request {
	requests := make([]Request, len(lines))
	for i, line := range lines {
		json.Unmarshal(line, &requests[i])
	}
	return requests
}

func checksum(text string) (sum uint32) {
	for round := 0; round < 40; round++ {
		for _, letter := range text {
			sum = sum*31 + uint32(letter)
		}
	}
	return
}

func count(requests []Request) map[string]uint32 {
	counts := map[string]uint32{}
	for _, request := range requests {
		counts[item.FindStringSubmatch(request.Path)[1]] += checksum(request.Path) % 7
	}
	return counts
}

func rank(requests []Request) {
	sort.Slice(requests, func(a, b int) bool { return requests[a].Path < requests[b].Path })
}

func publish(counts map[string]uint32, lines [][]byte) {
	packed := gzip.NewWriter(new(bytes.Buffer))
	summary, _ := yaml.Marshal(counts)
	packed.Write(append(summary, bytes.Join(lines, nil)...))
	packed.Close()
}

func main() {
	profile, _ := os.Create("go.pb.gz")
	pprof.StartCPUProfile(profile)
	defer pprof.StopCPUProfile()
	for round := 0; round < 250; round++ {
		lines := generate()
		requests := parse(lines)
		rank(requests)
		publish(count(requests), lines)
	}
}
