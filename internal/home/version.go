package home

// A release build sets this with -ldflags "-X trustwarden/internal/home.release=1.2.3".
var release = "0.2.0"

// Version returns the release, without a leading "v".
func Version() string { return release }
