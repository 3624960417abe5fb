version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - revive
    - unconvert
  settings:
    errcheck:
      # These return the diagnostic that they record, only so that it can take a hint.
      exclude-functions:
        - (*rules/lang/source.Log).Add
        - (*rules/lang/source.Log).Errorf
        - (*rules/lang/source.Log).Warnf
        - (*rules/lang/source.Diagnostic).Also
        - (*rules/lang/source.Diagnostic).Hintf
        - (*rules/lang/source.Diagnostic).Suggest
        - (*rules/lang/load.loader).fail
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
