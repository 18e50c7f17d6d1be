package cellformat

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// precision is how many digits a spreadsheet keeps.
const precision = 15

// general keeps every digit of a long number, such as an account's, where Excel would shorten it to fit the column.
func general(value float64) string {
	const shown = 10
	size := math.Abs(value)
	switch {
	case size == 0:
		return "0"
	case !(size >= 1e-9 && size < 1e15):
		return strconv.FormatFloat(value, 'G', precision, 64)
	case size == math.Trunc(size):
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	whole, fraction := rounded(size, max(shown-1-int(math.Floor(math.Log10(size))), 2))
	text := strings.TrimSuffix(max(whole, "0")+"."+strings.TrimRight(fraction, "0"), ".")
	if value < 0 {
		return "-" + text
	}
	return text
}

// rounded rounds a half up in decimal, as spreadsheets do: 1.005 gives 1.01. whole has no leading zero.
func rounded(value float64, places int) (whole, fraction string) {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(value, 'e', precision-1, 64), "e")
	wholeSize, _ := strconv.Atoi(power)
	wholeSize++
	lead := max(-wholeSize, 0) + 1 // room for a carry
	wholeSize += lead
	digits := []byte(strings.Repeat("0", lead) + strings.Replace(mantissa, ".", "", 1) + strings.Repeat("0", wholeSize+places))
	end := wholeSize + places
	for i, carry := end-1, digits[end] >= '5'; carry; i-- {
		if carry = digits[i] == '9'; carry {
			digits[i] = '0'
		} else {
			digits[i]++
		}
	}
	return strings.TrimLeft(string(digits[:wholeSize]), "0"), string(digits[wholeSize:end])
}

// number shows a value that is not negative.
func (s *section) number(value float64) string {
	if s.has(generalMark) {
		at := indexOf(s.tokens, generalMark)
		return wholePart(s.tokens[:at], "", false) + general(value) + wholePart(s.tokens[at+1:], "", false)
	}
	tokens, grouped := make([]token, 0, len(s.tokens)), false
	for i, t := range s.tokens {
		switch afterDigit := len(tokens) > 0 && (tokens[len(tokens)-1].kind == digit || tokens[len(tokens)-1].kind == point); {
		case t.kind == comma && afterDigit && i+1 < len(s.tokens) && s.tokens[i+1].kind == digit:
			grouped = true
			continue
		case t.kind == comma && afterDigit:
			value /= 1000
			continue
		case t.kind == percent:
			value *= 100
		}
		tokens = append(tokens, t)
	}
	if math.IsInf(value, 0) {
		return general(value)
	}
	if at := indexOf(tokens, exponent); at < len(tokens) {
		return scientific(tokens[:at], tokens[at].text, tokens[at+1:], value)
	}
	if at := indexOf(tokens, slash); at > 0 && at+1 < len(tokens) && tokens[at-1].kind == digit && value < 1e15 {
		return fractional(tokens[:at], tokens[at+1:], value, grouped)
	}
	return decimal(tokens, value, grouped)
}

func countDigits(tokens []token) int {
	count := 0
	for _, t := range tokens {
		if t.kind == digit {
			count++
		}
	}
	return count
}

func decimal(tokens []token, value float64, grouped bool) string {
	at := indexOf(tokens, point)
	whole, fraction := rounded(value, countDigits(tokens[at:]))
	out := wholePart(tokens[:at], whole, grouped)
	if at < len(tokens) && countDigits(tokens[:at]) == 0 && fraction != "" {
		out += whole
	}
	fraction = strings.TrimRight(fraction, "0")
	for _, t := range tokens[at:] {
		switch {
		case t.kind != digit:
			out += t.text
		case fraction != "":
			out, fraction = out+fraction[:1], fraction[1:]
		case t.text == "0":
			out += "0"
		}
	}
	return out
}

// wholePart fills the places from the right. The first takes all the digits that are left.
func wholePart(tokens []token, digits string, grouped bool) string {
	var pieces []string
	first, placed := indexOf(tokens, digit), 0
	place := func(d string) {
		if grouped && placed > 0 && placed%3 == 0 {
			pieces = append(pieces, ",")
		}
		pieces, placed = append(pieces, d), placed+1
	}
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.kind != digit:
			pieces = append(pieces, t.text)
		case digits == "" && t.text == "0":
			place("0")
		default:
			for more := true; more && digits != ""; more = i == first {
				place(digits[len(digits)-1:])
				digits = digits[:len(digits)-1]
			}
		}
	}
	slices.Reverse(pieces)
	return strings.Join(pieces, "")
}

func scientific(mantissa []token, mark string, power []token, value float64) string {
	at := indexOf(mantissa, point)
	step, exponent := max(countDigits(mantissa[:at]), 1), 0
	if value > 1e-300 {
		exponent = int(math.Floor(math.Floor(math.Log10(value))/float64(step))) * step
		if whole, _ := rounded(value/math.Pow10(exponent), countDigits(mantissa[at:])); len(whole) > step {
			exponent += step
		}
	}
	if exponent < 0 {
		mark = mark[:1] + "-"
	} else {
		mark = strings.TrimSuffix(mark, "-")
	}
	return decimal(mantissa, value/math.Pow10(exponent), false) + mark + wholePart(power, strconv.Itoa(max(exponent, -exponent)), false)
}

func fractional(before, after []token, value float64, grouped bool) string {
	for len(before) > 0 && before[len(before)-1].kind == digit {
		before = before[:len(before)-1]
	}
	written := ""
	for len(after) > 0 && len(after[0].text) == 1 && strings.ContainsAny(after[0].text, "0123456789#?") {
		written, after = written+after[0].text, after[1:]
	}
	whole := 0.0
	if countDigits(before) > 0 {
		whole, value = math.Modf(value)
	}
	denominator, _ := strconv.ParseFloat(written, 64)
	if denominator == 0 {
		denominator = nearestDenominator(value, math.Pow10(min(len(written), 3)))
	}
	numerator, suffix := math.Round(value*denominator), wholePart(after, "", false)
	if countDigits(before) > 0 && (numerator == 0 || numerator == denominator) {
		return wholePart(before, general(whole+numerator/denominator), grouped) + suffix
	}
	return wholePart(before, strings.TrimPrefix(general(whole), "0"), grouped) + general(numerator) + "/" + general(denominator) + suffix
}

func nearestDenominator(value, below float64) float64 {
	best, least := 1.0, math.Inf(1)
	for d := 1.0; d < below; d++ {
		if miss := math.Abs(math.Round(value*d)/d - value); miss < least-1e-12 {
			best, least = d, miss
		}
	}
	return best
}
