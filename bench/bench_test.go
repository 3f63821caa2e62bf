package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// newMeasurement returns samples with the given times, whose CPU time is twice that.
func newMeasurement(milliseconds ...time.Duration) (m measurement) {
	for _, count := range milliseconds {
		m.samples = append(m.samples, sample{count * time.Millisecond, 2 * count * time.Millisecond})
	}
	return m
}

func TestGetMedianTime(t *testing.T) {
	for expected, m := range map[time.Duration]measurement{
		7 * time.Millisecond: newMeasurement(7), 3 * time.Millisecond: newMeasurement(900, 1, 3), 3500 * time.Microsecond: newMeasurement(4, 900, 1, 3),
	} {
		if actual := m.getMedianTime(); actual != expected {
			t.Errorf("the median of %v is %v, expected %v", m.samples, actual, expected)
		}
	}
}

func TestRowShowsPairedDifferencesAndRatios(t *testing.T) {
	r := row{variants: []variant{
		{name: "own", subtractsBaseline: true}, {name: "paired", subtractsBaseline: true}, {name: "absolute"}, {name: "absent"}, {name: "wrong"},
		{name: "baseline", isBaseline: true},
	}}
	measurements := []measurement{
		newMeasurement(13, 53, 23), newMeasurement(16, 56, 26), newMeasurement(2, 2, 2),
		{err: fmt.Errorf("%w: missing", errNotRun)}, {err: errors.New("exit\n3")}, newMeasurement(10, 50, 20),
	}
	measurements[0].memory = 11 * mebibyte
	subtractBaseline(r.variants, measurements)
	var output strings.Builder
	printRow(&output, r, measurements)
	const expected = `| own | 3.0 | 6.0 | 11 |  |
| ↳ paired | 6.0 | 12.0 | 0 | 0.50 |
| ↳ absolute | 2.0 | 4.0 | 0 | 1.50 |
| ↳ absent | not run: missing | | | |
| ↳ wrong | FAILED: exit 3 | | | |
| ↳ baseline | 20.0 | 53.3 | 0 |  |
`
	if output.String() != expected {
		t.Errorf("actual\n%s\nexpected\n%s", output.String(), expected)
	}
}

// A countingWorkload takes one millisecond for each run so far, and fails at run failingRun.
type countingWorkload struct{ runCount, failingRun time.Duration }

func (w *countingWorkload) takeSample() (sample, error) {
	w.runCount++
	if w.runCount == w.failingRun {
		return sample{}, errors.New("wrong decision")
	}
	return newMeasurement(w.runCount).samples[0], nil
}

func (*countingWorkload) finishRun() (int, error) { return 0, nil }

func TestInterleavingOmitsWarmUpAndStopsFailedWorkload(t *testing.T) {
	failing := &countingWorkload{failingRun: 2}
	measurements := make([]measurement, 2)
	interleaveSamples([]workload{&countingWorkload{}, failing}, measurements, 2, 0)
	if expected := newMeasurement(warmUpCount+1, warmUpCount+2); !slices.Equal(measurements[0].samples, expected.samples) || measurements[0].hasFailed() {
		t.Errorf("actual %v, expected %v", measurements[0], expected)
	}
	if !measurements[1].hasFailed() || failing.runCount != 2 {
		t.Errorf("the failing workload ran %d times and gave %v", failing.runCount, measurements[1])
	}
}

func TestSelectSections(t *testing.T) {
	selected, err := selectSections([]string{"large", "event"}, "^500 nested")
	if err != nil || len(selected) != 1 || selected[0].name != "event" || len(selected[0].rows) != 1 {
		t.Errorf("actual %v, %v", selected, err)
	}
	if _, err := selectSections([]string{"evnt"}, ""); err == nil {
		t.Error("an unknown section is accepted")
	}
}
