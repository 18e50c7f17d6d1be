package text

import "fmt"

// Plural counts things, as in "1 tab" and "2 tabs".
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
