package office

import "strings"

// symbolFonts pair a code, as the Latin-1 character that it would be, with what the font draws for it.
var symbolFonts = map[string]*strings.Replacer{
	"Symbol": pairs("aα bβ cχ dδ eε fφ gγ hη iι jϕ kκ lλ mμ nν oο pπ qθ rρ sσ tτ uυ wω xξ yψ zζ CΧ DΔ FΦ GΓ HΗ LΛ PΠ QΘ RΡ SΣ UΥ WΩ XΞ YΨ " +
		"\"∀ $∃ @≅ ¢′ £≤ ¥∞ «↔ ¬← \u00ad↑ ®→ ¯↓ ²″ ³≥ ´× µ∝ ¶∂ ·• ¸÷ ¹≠ º≡ »≈ ¼… ¾— Æ∅ Ç∩ È∪ Ì⊂ Î∈ Ï∉ Ñ∇ Ò® Ó© Ô™ Õ∏ Ö√ ×⋅ Ø¬ Ù∧ Ú∨ Û⇔ Ü⇐ Þ⇒ â® ã© ä™ å∑ ò∫"),
	"Wingdings":   pairs("J☺ L☹ l● n■ o☐ p☐ q☐ r☐ x☒ ¨☐ §▪ «★ Ø➢ ß← à→ á↑ â↓ ç← è→ û✗ ü✓ ý☒ þ☑ (☎ *✉"),
	"Wingdings 2": pairs("O✗ P✓ Q☒ R☑ S☒ T☒ £☐ *☐"),
}

func pairs(list string) *strings.Replacer {
	var both []string
	for pair := range strings.FieldsSeq(list) {
		both = append(both, strings.Split(pair, "")...)
	}
	return strings.NewReplacer(both...)
}

// inFont returns what text shows in a font. Symbol fonts keep their signs at the codes of letters, or at those plus F000.
func inFont(text, font string) string {
	signs := symbolFonts[font]
	if signs == nil {
		return text
	}
	return signs.Replace(strings.Map(func(r rune) rune {
		if r>>8 == 0xF0 {
			return r & 0xFF
		}
		return r
	}, text))
}
