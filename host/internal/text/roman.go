package text

import "strings"

// MaxRoman is the largest number that Roman numerals can write.
const MaxRoman = 3999

// Roman writes a number from 1 to MaxRoman in capitals.
func Roman(n int) string {
	var out strings.Builder
	signs := strings.Fields("M CM D CD C XC L XL X IX V IV I")
	for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
		out.WriteString(strings.Repeat(signs[i], n/value))
		n %= value
	}
	return out.String()
}
