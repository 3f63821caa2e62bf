// Package version has the version number of this build.
package version

// Number is the semantic version that min_version is compared with. The release build sets it with -ldflags -X.
var Number = "0.2.0"
