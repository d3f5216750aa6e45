// Package asmgen holds the programs that write imgconv's assembly: neon for arm64,
// and for amd64 a folder for each package that has some. It is a module of its
// own, so that users do not depend on avo. Run "go generate ./..." here and commit
// what changes.
package asmgen
