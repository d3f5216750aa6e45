//go:build !amd64

package inflate

// lanes is the working memory of a fast loop that only amd64 has.
type lanes struct{}
