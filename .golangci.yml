version: "2"
run:
  build-tags: [man]
linters:
  enable: [copyloopvar, errorlint, intrange, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # Closing what was only read cannot lose data.
      exclude-functions: ["(io.Closer).Close", "(*os.File).Close", "golang.org/x/sys/unix.Close"]
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
