"""The version number. The package's metadata and the bundles take it from here."""

VERSION = "0.3.0"
