//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

const width, height = 4096, 2160

var random = rand.New(rand.NewPCG(1, 2))

// scene returns the brightness, from 0 to 1, of a test scene with smooth detail at
// several scales.
func scene(x, y, channel int) float64 {
	u, v, c := float64(x)/width, float64(y)/width, float64(channel)
	return 0.5 + 0.3*math.Sin(5*u+c)*math.Cos(7*v-c) + 0.15*math.Sin(41*u+29*v+c) + 0.05*math.Sin(173*u-151*v)
}

// photograph returns the scene in linear light, with a sensor's shot noise.
func photograph(x, y, channel int) uint16 {
	light := 200 + 50000*math.Pow(scene(x, y, channel), 2.2)
	return uint16(light + math.Sqrt(light)*random.NormFloat64())
}

// render returns a noise-free disc on a black background.
func render(x, y, channel int) uint16 {
	cover := min(max(0.4*height-math.Hypot(float64(x-width/2), float64(y-height/2)), 0), 1)
	return uint16(math.MaxUint16 * cover * scene(x, y, channel))
}

// terrain returns the scene as heights in whole metres.
func terrain(x, y, _ int) uint16 { return uint16(10 + 2000*scene(x, y, 0) + 2*random.NormFloat64()) }

func generateJobs(dir string) ([]job, error) {
	file := func(name string) string { return filepath.Join(dir, name+".tif") }
	err := errors.Join(
		generate(file("photo"), 3, "u16", photograph),
		generate(file("render"), 3, "u16", render),
		generate(file("heights"), 1, "i16", terrain))
	for _, command := range [][]string{
		{"oiiotool", file("photo"), "--compression", "lzw", "-o", file("lzw")},
		{"oiiotool", file("photo"), "--compression", "zip", "-o", file("zip")},
		{"oiiotool", file("heights"), "--compression", "zip", "--tile", "256", "256", "-o", file("terrain")},
	} {
		if err == nil {
			_, err = execute(command...)
		}
	}
	return []job{
		{"photograph", file("photo"), "zip", nil},
		{"photograph, from LZW", file("lzw"), "zip", nil},
		{"photograph, from deflate", file("zip"), "zip", nil},
		{"photograph, to uncompressed", file("photo"), "none", nil},
		{"clean render", file("render"), "zip", nil},
		{"terrain, from deflate tiles", file("terrain"), "zip", nil},
	}, err
}

// generate streams a picture to an uncompressed TIFF. Holding it would raise the
// peak memory that children of this process report.
func generate(path string, channels int, sampleType string, sample func(x, y, channel int) uint16) error {
	file, err := os.Create(path + ".raw")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	for i := range width * height * channels {
		v := sample(i/channels%width, i/channels/width, i%channels)
		_, _ = out.Write(append(out.AvailableBuffer(), byte(v), byte(v>>8))) // Flush reports the error
	}
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		return err
	}
	_, err = execute(*imgconv, "convert", "--raw-size", fmt.Sprintf("%dx%dx%d", width, height, channels),
		"--raw-type", sampleType, file.Name(), path)
	return err
}
