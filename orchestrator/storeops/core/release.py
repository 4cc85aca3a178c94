"""The version, which the build reads too. Installed metadata would go stale in an editable install."""

VERSION = "0.2.0"
