package main

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hookify/e2e/scratch"
)

// A section is one table.
type section struct {
	name, title              string
	timeColumn, memoryColumn string
	rows                     []row
}

// A row compares its first variant with each of the others.
type row struct {
	roundCount int
	variants   []variant
	pause      time.Duration // after each sample, so that background work does not slow the next
}

// A variant is a named workload.
type variant struct {
	name  string
	setup setupFunc

	isBaseline        bool // at most one variant of a row
	subtractsBaseline bool // each sample is reduced by the baseline's sample of the same round
	sharesProject     bool // it runs in the project of the row's first variant
}

// A setupFunc prepares a new project for a workload that takes sampleCount samples.
type setupFunc func(p *scratch.Project, sampleCount int) (workload, error)

// A workload is a repeatable operation. A wrong decision is an error.
type workload interface {
	takeSample() (sample, error)
	// finishRun releases the workload and returns its memory use in bytes.
	finishRun() (memory int, err error)
}

// A sample is the cost of one operation.
type sample struct{ elapsed, cpu time.Duration }

// errNotRun marks a workload whose program is not installed.
var errNotRun = errors.New("not run")

// A measurement is the result of one variant.
type measurement struct {
	samples []sample
	memory  int
	err     error
}

func (m measurement) hasFailed() bool { return m.err != nil && !errors.Is(m.err, errNotRun) }

func (m measurement) getMedianTime() time.Duration {
	sorted := slices.SortedFunc(slices.Values(m.samples), func(a, b sample) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return (sorted[(len(sorted)-1)/2].elapsed + sorted[len(sorted)/2].elapsed) / 2
}

// getMeanCPUTime returns a mean, because /proc reports CPU time in clock ticks that are longer than most samples.
func (m measurement) getMeanCPUTime() (mean time.Duration) {
	for _, s := range m.samples {
		mean += s.cpu
	}
	return mean / time.Duration(len(m.samples))
}

// warmUpCount is the number of unrecorded rounds. Caches fill during them, and interpreters are prestarted.
const warmUpCount = 3

// measureRow returns a measurement for each variant of r.
func measureRow(programDir string, r row, roundCount int) []measurement {
	workloads, measurements := make([]workload, len(r.variants)), make([]measurement, len(r.variants))
	parent, err := os.MkdirTemp(programDir, "")
	defer os.RemoveAll(parent)
	projects := make([]*scratch.Project, len(r.variants))
	for index, v := range r.variants {
		projects[index] = projects[0]
		if !v.sharesProject && err == nil {
			projects[index], err = createProject(parent, programDir)
		}
		measurements[index].err = err
		if err == nil {
			workloads[index], measurements[index].err = v.setup(projects[index], warmUpCount+roundCount)
		}
	}
	interleaveSamples(workloads, measurements, roundCount, r.pause)
	for index, w := range workloads {
		if w != nil {
			memory, err := w.finishRun()
			measurements[index].memory = memory
			measurements[index].err = cmp.Or(measurements[index].err, err)
		}
	}
	subtractBaseline(r.variants, measurements)
	return measurements
}

func createProject(parent, programDir string) (*scratch.Project, error) {
	p, err := scratch.NewProject(parent)
	for _, program := range []string{"hookify", "empty", "peak"} {
		if err == nil {
			err = p.LinkProgram(filepath.Join(programDir, program))
		}
	}
	return p, err
}

// interleaveSamples samples each workload once a round, in random order, so that a change in the machine's load affects
// all equally. A workload that fails is not sampled again.
func interleaveSamples(workloads []workload, measurements []measurement, roundCount int, pause time.Duration) {
	for round := range warmUpCount + roundCount {
		for _, index := range rand.Perm(len(workloads)) {
			m := &measurements[index]
			if m.err != nil {
				continue
			}
			var s sample
			s, m.err = workloads[index].takeSample()
			if round >= warmUpCount {
				m.samples = append(m.samples, s)
			}
			time.Sleep(pause)
		}
	}
}

func subtractBaseline(variants []variant, measurements []measurement) {
	baselineIndex := slices.IndexFunc(variants, func(v variant) bool { return v.isBaseline })
	for index, v := range variants {
		m := &measurements[index]
		if !v.subtractsBaseline {
			continue
		}
		baseline := measurements[baselineIndex]
		m.err = cmp.Or(m.err, baseline.err)
		for round := 0; m.err == nil && round < len(m.samples); round++ {
			m.samples[round].elapsed -= baseline.samples[round].elapsed
			m.samples[round].cpu -= baseline.samples[round].cpu
		}
	}
}
