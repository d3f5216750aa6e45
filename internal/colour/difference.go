package colour

import "math"

// Difference returns the CIEDE2000 difference between two CIELAB colours.
func Difference(first, second [3]float64) float64 {
	const degree = math.Pi / 180
	// saturated is 0 for grey, and approaches 1 as the chroma grows.
	saturated := func(chroma float64) float64 {
		c7 := chroma * chroma * chroma * chroma * chroma * chroma * chroma
		return math.Sqrt(c7 / (c7 + 6103515625)) // The constant is 25^7.
	}
	stretch := 1.5 - saturated((math.Hypot(first[1], first[2])+math.Hypot(second[1], second[2]))/2)/2
	polar := func(lab [3]float64) (chroma, hue float64) {
		return math.Hypot(stretch*lab[1], lab[2]), math.Mod(math.Atan2(lab[2], stretch*lab[1])+2*math.Pi, 2*math.Pi)
	}
	c1, h1 := polar(first)
	c2, h2 := polar(second)
	hueDifference := math.Remainder(h2-h1, 2*math.Pi) // This is the shorter way round the hue circle.
	hue := math.Mod(h1+hueDifference/2+2*math.Pi, 2*math.Pi)
	if c1*c2 == 0 {
		hueDifference, hue = 0, h1+h2
	}
	chroma, fromMidGrey := (c1+c2)/2, (first[0]+second[0])/2-50
	hueWeight := 1 - 0.17*math.Cos(hue-30*degree) + 0.24*math.Cos(2*hue) + 0.32*math.Cos(3*hue+6*degree) - 0.2*math.Cos(4*hue-63*degree)
	fromBlue := (hue - 275*degree) / (25 * degree)

	l := (second[0] - first[0]) / (1 + 0.015*fromMidGrey*fromMidGrey/math.Sqrt(20+fromMidGrey*fromMidGrey))
	c := (c2 - c1) / (1 + 0.045*chroma)
	h := 2 * math.Sqrt(c1*c2) * math.Sin(hueDifference/2) / (1 + 0.015*chroma*hueWeight)
	rotation := -2 * saturated(chroma) * math.Sin(60*degree*math.Exp(-fromBlue*fromBlue))
	return math.Sqrt(l*l + c*c + h*h + rotation*c*h)
}
