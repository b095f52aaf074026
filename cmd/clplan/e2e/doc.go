// Package e2e holds the end-to-end tests, which run the clplan binary on real OpenCL drivers.
package e2e
