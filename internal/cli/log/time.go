package log

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// ParseTime returns the time that text denotes: a duration before now (90m, 7d, 2w), a date, a date with a time, a time
// today, "today", "yesterday" or the most recent weekday of that name. A day denotes its start, in the zone of now.
func ParseTime(text string, now time.Time) (time.Time, error) {
	start, _, err := parsePeriod(text, now)
	return start, err
}

// parsePeriod is ParseTime that also returns the end of a day. For an instant, end equals start.
func parsePeriod(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	lower := strings.ToLower(text)
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	for daysAgo := range 7 {
		day := today.AddDate(0, 0, -daysAgo)
		weekday := strings.ToLower(day.Weekday().String())
		if lower == weekday || lower == weekday[:3] || lower == "today" && daysAgo == 0 || lower == "yesterday" && daysAgo == 1 {
			return day, day.AddDate(0, 0, 1), nil
		}
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		for _, candidate := range []string{text, today.Format(time.DateOnly) + " " + text} {
			if instant, err := time.ParseInLocation(layout, candidate, now.Location()); err == nil {
				return instant, instant, nil
			}
		}
	}
	if age, isValid := parseAge(strings.ReplaceAll(strings.TrimSuffix(lower, " ago"), " ", "")); isValid {
		return now.Add(-age), now.Add(-age), nil
	}
	return start, end, errors.New(strconv.Quote(text) + " is not a time; write a duration (2h, 7d), a date (2027-01-31, \"2027-01-31 14:00\"), today, yesterday or a weekday")
}

// parseAge parses a Go duration, or a number of days or weeks that a Go duration may follow.
func parseAge(text string) (age time.Duration, isValid bool) {
	const maxHours = 100 * 366 * 24
	if text == "now" {
		return 0, true
	}
	text = strings.NewReplacer("weeks", "w", "week", "w", "days", "d", "day", "d", "hours", "h", "hour", "h",
		"minutes", "m", "minute", "m", "min", "m", "seconds", "s", "second", "s").Replace(text)
	if index := strings.IndexAny(text, "dw"); index > 0 {
		count, err := strconv.ParseFloat(text[:index], 64)
		hours := count * map[byte]float64{'d': 24, 'w': 7 * 24}[text[index]]
		if err != nil || !(0 <= hours && hours <= maxHours) {
			return 0, false
		}
		age, text = time.Duration(hours*float64(time.Hour)), text[index+1:]
		if text == "" {
			return age, true
		}
	}
	remainder, err := time.ParseDuration(text)
	return age + remainder, err == nil && remainder >= 0
}
