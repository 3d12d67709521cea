// Package hugepage is imported for its effect. It puts the program's file and the first of the heap on
// huge pages where Linux has them. Touching each small page for the first time is a third of the CPU of a
// vet that is over in milliseconds. If a runtime places memory otherwise, only the gain is lost.
//
// It imports next to nothing, so that it is initialised ahead of the libraries, which allocate too.
package hugepage
