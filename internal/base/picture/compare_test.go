package picture

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"
)

func TestCompareTellsAFaintPatchFromNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		bounds, shade := image.Rect(0, 0, 120, 80), uint8(20+random.IntN(200))
		was, now := image.NewRGBA(bounds), image.NewRGBA(bounds)
		fill(was, bounds, color.Gray{Y: shade})
		for i := range now.Pix {
			if now.Pix[i] = was.Pix[i]; i%4 != 3 {
				now.Pix[i] += uint8(random.IntN(2*NoiseLevel+1) - NoiseLevel)
			}
		}
		if regions, _, err := Compare(was, now, nil); err != nil || regions != nil {
			t.Fatalf("noise gave %v, %v", regions, err)
		}
		height := 1 + random.IntN(8)
		patch := image.Rect(0, 0, (SmallestPatch+height-1)/height, height).Add(image.Pt(random.IntN(90), random.IntN(70)))
		fill(now, patch, color.Gray{Y: shade + NoiseLevel + 1})
		if regions, _, _ := Compare(was, now, nil); len(regions) != 1 || regions[0].Box != patch {
			t.Fatalf("the patch %v gave %v", patch, regions)
		}
		if regions, _, _ := Compare(was, now, []image.Rectangle{patch}); regions != nil {
			t.Fatalf("an ignored patch gave %v", regions)
		}
	}
}
