// Package seeded makes the property tests that import it repeat exactly. Pass -rapid.seed to try others.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "20270102"); err != nil {
		panic(err)
	}
}
