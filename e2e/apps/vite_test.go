//go:build apps

package apps

import "testing"

func TestViteShopsSell(t *testing.T) {
	for _, framework := range frameworks {
		t.Run(framework, func(t *testing.T) {
			startVite(t, framework).open(t).Says("Paid 27", "click", "Buy Kettle")
		})
	}
}
