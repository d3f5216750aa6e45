// Package asmgen holds the programs that write imgconv's assembly. The folder neon
// writes all of it for arm64, and each other folder writes one package's for amd64.
// This is a module of its own, so that users do not depend on avo. Run "go generate
// ./..." here and commit what changes.
package asmgen
