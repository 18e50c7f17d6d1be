package site

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestRequestsAreSpacedExceptOnLoopback(t *testing.T) {
	for _, test := range []struct {
		root             string
		crawlDelay, want time.Duration
	}{
		{"https://app.test/", 0, 2 * time.Second},
		{"https://app.test/", time.Second, 10 * time.Second},
		{"https://app.test/", time.Hour, 20 * time.Second},
		{"http://localhost:3000/", 0, 0},
	} {
		// The clock in here is not the real one.
		synctest.Test(t, func(t *testing.T) {
			pace, began := newPace(parse(t, test.root)), time.Now()
			pace.slowTo(test.crawlDelay)
			for range 11 {
				if err := pace.wait(t.Context()); err != nil {
					t.Fatal(err)
				}
			}
			if took := time.Since(began).Round(time.Millisecond); took != test.want {
				t.Errorf("%+v took %v", test, took)
			}
		})
	}
}
