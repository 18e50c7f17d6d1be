package office

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"tabwire/host/internal/text"
)

const listLevels = 9

// lists nests paragraphs that each know only their own level.
type lists struct{ open []openList }

type openList struct {
	node, item *html.Node
	level      int
	next       int // the number that Markdown would give the next item, or -1 among bullets
}

func (l *lists) end() { l.open = nil }

// item starts an item. Markdown counts only as "1.", so any other label is written out after a bullet.
func (l *lists) item(f *file, to *html.Node, level int, label string) *html.Node {
	number := -1
	if digits, found := strings.CutSuffix(label, "."); found {
		if n, err := strconv.Atoi(digits); err == nil && n >= 0 && n < 1e8 && strconv.Itoa(n) == digits {
			number, label = n, ""
		}
	}
	for len(l.open) > 0 {
		last := l.open[len(l.open)-1]
		if last.level < level || last.level == level && last.next == number {
			break
		}
		l.open = l.open[:len(l.open)-1]
	}
	if count := len(l.open); count == 0 || l.open[count-1].level < level {
		if count > 0 {
			to = l.open[count-1].item
		}
		tag := "ol"
		if number < 0 {
			tag = "ul"
		}
		l.open = append(l.open, openList{node: f.add(to, tag, "start", strconv.Itoa(number)), level: level, next: number})
	}
	list := &l.open[len(l.open)-1]
	if list.item = f.add(list.node, "li"); number >= 0 {
		list.next++
	}
	if label != "" {
		f.say(list.item, label+" ")
	}
	return list.item
}

// counted spells a number in one of Word's formats. Those that it does not know get digits.
func counted(n int, format string) string {
	digits := strconv.Itoa(n)
	if format == "none" {
		return ""
	}
	if n < 1 || n > text.MaxRoman {
		return digits
	}
	switch format {
	case "lowerLetter":
		return strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case "upperLetter":
		return strings.ToUpper(counted(n, "lowerLetter"))
	case "lowerRoman":
		return strings.ToLower(text.Roman(n))
	case "upperRoman":
		return text.Roman(n)
	case "decimalZero":
		return strings.Repeat("0", max(2-len(digits), 0)) + digits
	case "ordinal":
		if n%10 > 3 || n%100/10 == 1 {
			return digits + "th"
		}
		return digits + []string{"th", "st", "nd", "rd"}[n%10]
	case "chineseCounting", "chineseCountingThousand", "japaneseCounting", "taiwaneseCountingThousand":
		if units := strings.Split(",一,二,三,四,五,六,七,八,九", ","); n < 100 {
			return strings.Replace(strings.TrimPrefix(units[n/10]+"十", "十"), "一十", "十", 1) + units[n%10]
		}
	}
	if alphabet := []rune(alphabets[format]); n <= len(alphabet) {
		return string(alphabet[n-1])
	}
	return digits
}

var alphabets = map[string]string{
	"russianLower":          "абвгдежзиклмнопрстуфхцчшщыэюя",
	"russianUpper":          "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
	"decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
	"ideographTraditional":  "甲乙丙丁戊己庚辛壬癸",
	"ganada":                "가나다라마바사아자차카타파하",
}
