package cellformat

import (
	"fmt"
	"math"
	"strings"
	"time"
)

const (
	secondsInDay = 24 * 60 * 60
	lastDay      = 2958465 // 9999-12-31
)

var (
	dayZero     = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	unitSeconds = map[byte]int64{'h': 3600, 'n': 60, 's': 1}

	plainDate, plainTime, plainDateTime = Parse(isoDate), Parse("h:mm:ss"), Parse(isoDate + " h:mm:ss")
)

// Days returns the number that stands for a moment in a workbook that counts from 1900.
func Days(moment time.Time) float64 {
	return (float64(moment.Unix()-dayZero.Unix()) + float64(moment.Nanosecond())/1e9) / secondsInDay
}

func (s *section) date(days float64, from1904 bool) string {
	if math.Abs(days) > lastDay {
		return general(days)
	}
	if len(s.tokens) == 0 {
		return plainFormat(days).date(days, from1904)
	}
	var out strings.Builder
	if days < 0 && (days > -1 || s.has(elapsed)) {
		out.WriteString("-")
		days = -days
	}
	places := min(countDigits(s.tokens), 3)
	ticks := math.Round(days * secondsInDay * math.Pow10(places))
	seconds := int64(math.Floor(ticks / math.Pow10(places)))
	fraction := fmt.Sprintf("%0*d", places, int64(ticks)-seconds*int64(math.Pow10(places)))
	moment := time.Unix(dayZero.Unix()+seconds, 0).UTC()
	if from1904 {
		moment = moment.AddDate(0, 0, 1462)
	} else if days >= 1 && days < 60 {
		moment = moment.AddDate(0, 0, 1) // Excel counts a 29 February 1900
	}
	for _, t := range s.tokens {
		switch {
		case t.kind == datePart:
			out.WriteString(partOf(moment, t.text, s.has(halfDay)))
		case t.kind == elapsed:
			fmt.Fprintf(&out, "%0*d", len(t.text), seconds/unitSeconds[t.text[0]])
		case t.kind == halfDay:
			out.WriteString(strings.Split(t.text, "/")[moment.Hour()/12])
		case t.kind == digit && fraction != "":
			out.WriteString(fraction[:1])
			fraction = fraction[1:]
		default:
			out.WriteString(t.text)
		}
	}
	return strings.TrimSpace(out.String())
}

func plainFormat(days float64) *section {
	switch {
	case days == math.Trunc(days):
		return &plainDate.numbers[0]
	case days < 1:
		return &plainTime.numbers[0]
	}
	return &plainDateTime.numbers[0]
}

// partOf gives the years of other calendars, such as Japan's eras, as Gregorian ones.
func partOf(moment time.Time, code string, twelveHours bool) string {
	size, number := len(code), 0
	switch letter := code[0]; {
	case letter == 'g':
		return ""
	case letter == 'y' && size <= 2:
		return moment.Format("06")
	case letter == 'y' || letter == 'e' || letter == 'b':
		return moment.Format("2006")
	case letter == 'm' && size == 5:
		return moment.Month().String()[:1]
	case letter == 'm':
		return moment.Format([]string{"1", "01", "Jan", "January"}[min(size, 4)-1])
	case letter == 'd' || letter == 'a':
		return moment.Format([]string{"2", "02", "Mon", "Monday"}[min(size, 4)-1])
	case letter == 'h' && twelveHours:
		number = (moment.Hour()+11)%12 + 1
	case letter == 'h':
		number = moment.Hour()
	case letter == 'n':
		number = moment.Minute()
	default:
		number = moment.Second()
	}
	return fmt.Sprintf("%0*d", min(size, 2), number)
}
