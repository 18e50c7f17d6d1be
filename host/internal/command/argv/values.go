package argv

import (
	"slices"
	"strconv"
	"strings"

	"tabwire/host/internal/fault"
)

// WholeNumber reads a number within limits. What names it in the error.
func WholeNumber(what, text string, least, most int) (int, error) {
	number, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || number < least || number > most {
		return 0, notWhole(what, text, least, most)
	}
	return number, nil
}

// OneOf fails unless the text is among the choices.
func OneOf(what, text string, choices ...string) error {
	if slices.Contains(choices, text) {
		return nil
	}
	return fault.New(fault.BadInput, "%s must be one of %s, not %.40q.", what, strings.Join(choices, ", "), text)
}

// Decimal is WholeNumber for a number that may have a fraction.
func Decimal(what, text string, least, most float64) (float64, error) {
	number, err := strconv.ParseFloat(strings.Trim(text, " ,"), 64)
	if inRange := number >= least && number <= most; err != nil || !inRange {
		return 0, fault.New(fault.BadInput, "%s must be a number from %g to %g, not %.40q.", what, least, most, text)
	}
	return number, nil
}

// InRange is WholeNumber's check, for a number that did not come as text.
func InRange(what string, number, least, most int) error {
	if number < least || number > most {
		return notWhole(what, strconv.Itoa(number), least, most)
	}
	return nil
}

func notWhole(what, text string, least, most int) error {
	return fault.New(fault.BadInput, "%s must be a whole number from %d to %d, not %.40q.", what, least, most, text)
}
