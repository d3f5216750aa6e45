package plan

import (
	"slices"
	"strings"
	"unicode"

	"github.com/imgconv/imgconv/internal/picture"
)

// A pass is what a render's channel holds, where half would ruin it.
type pass uint8

const (
	otherPass    pass = iota
	geometryPass      // depth or position
	idPass            // whole numbers that name objects
	hashPass          // Cryptomatte, whose floats are the bits of a hash
)

// Renderers' names for their passes, in lower case and without separators.
var (
	geometryNames = []string{"z", "zback", "p", "pz", "pw", "po", "pref", "pworld", "pobject", "pcamera", "pos", "worldpos", "wpp"}
	idNames       = []string{"id", "ids", "indexob", "indexma", "objectindex", "materialindex"}
	// idOwners are the words that may stand before "id" without a separator.
	idOwners = []string{"object", "obj", "material", "mat", "mtl", "instance", "prim", "primitive", "render", "node", "mesh", "element"}
)

// classifyPasses tells each channel's pass from its own name or from its layer's.
func classifyPasses(names []string, attributes []picture.Attribute) []pass {
	present := make(map[string]bool, len(names))
	for _, name := range names {
		present[strings.ToLower(name)] = true
	}
	cryptomattes := cryptomatteLayers(attributes)
	passes := make([]pass, len(names))
	for i, channel := range names {
		prefix, name := picture.SplitLayer(channel)
		_, layer := picture.SplitLayer(strings.TrimSuffix(prefix, "."))
		lowerPrefix := strings.ToLower(prefix)
		ofVector := strings.EqualFold(name, "z") && present[lowerPrefix+"x"] && present[lowerPrefix+"y"]
		switch {
		case strings.Contains(lowerPrefix, "crypto") || slices.ContainsFunc(cryptomattes, func(c string) bool { return strings.HasPrefix(prefix, c) }):
			passes[i] = hashPass
		case passNamed(layer) != otherPass || ofVector:
			passes[i] = passNamed(layer)
		default:
			passes[i] = passNamed(name)
		}
	}
	return passes
}

func cryptomatteLayers(attributes []picture.Attribute) (layers []string) {
	for _, a := range attributes {
		if strings.HasPrefix(a.Name, "cryptomatte/") && strings.HasSuffix(a.Name, "/name") && len(a.Value) > 0 {
			layers = append(layers, string(a.Value))
		}
	}
	return layers
}

func passNamed(name string) pass {
	name = strings.TrimRightFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) // as in objectId_1
	plain := strings.ToLower(strings.NewReplacer("_", "", " ", "", "-", "").Replace(name))
	owner, endsInID := strings.CutSuffix(plain, "id")
	switch {
	case slices.Contains(geometryNames, plain) || strings.Contains(plain, "depth") || strings.HasSuffix(plain, "position"):
		return geometryPass
	case slices.Contains(idNames, plain) || endsInID && (slices.Contains(idOwners, owner) || startsAWord(name, len(name)-2)):
		return idPass
	}
	return otherPass
}

// startsAWord tells the "ID" of VRayMtlID and tree_id from that of fluid.
func startsAWord(name string, at int) bool {
	before, first := rune(name[at-1]), rune(name[at])
	return !unicode.IsLetter(before) || unicode.IsLower(before) && unicode.IsUpper(first)
}

// CountsInStops reports whether a channel of the output belongs in the picture's dynamic
// range. Depth, position and IDs do not, unless the picture has nothing else.
func (p *Plan) CountsInStops(channel int) bool {
	isLight := func(r *route) bool { return !r.id && r.pass == otherPass }
	return isLight(p.routes[channel]) || !slices.ContainsFunc(p.routes, isLight)
}
