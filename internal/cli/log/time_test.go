package log

import (
	"testing"
	"time"
)

func TestParsePeriod(t *testing.T) {
	now := time.Date(2027, 1, 6, 15, 30, 0, 0, time.FixedZone("", -8*3600)) // a Wednesday
	for text, expected := range map[string]string{
		"90m": "01-06 14:00 0s", "7d": "12-30 15:30 0s", "1d12h": "01-05 03:30 0s", "2 weeks ago": "12-23 15:30 0s", "now": "01-06 15:30 0s",
		"2 hours ago": "01-06 13:30 0s", "30min": "01-06 15:00 0s",
		"today": "01-06 00:00 24h0m0s", "Yesterday": "01-05 00:00 24h0m0s", "tuesday": "01-05 00:00 24h0m0s", "thu": "12-31 00:00 24h0m0s",
		"2027-01-02": "01-02 00:00 24h0m0s", "2027-01-02 09:15": "01-02 09:15 0s", "09:15": "01-06 09:15 0s", "2027-01-02T09:00:00Z": "01-02 01:00 0s",
		"": "", "7": "", "-1h": "", "-1d": "", "nand": "", "1e30d": "", "2027-13-01": "", "soon": "",
	} {
		actual := ""
		if start, end, err := parsePeriod(text, now); err == nil {
			actual = start.In(now.Location()).Format("01-02 15:04 ") + end.Sub(start).String()
		}
		if actual != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}
