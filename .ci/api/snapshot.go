// Snapshot prints a package's API for apidiff. Unlike apidiff -w, it leaves out the paths of the source files.
package main

import (
	"fmt"
	"log"
	"os"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

func main() {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 || len(loaded) != 1 {
		log.Fatal("name one package that compiles")
	}
	fmt.Println(loaded[0].PkgPath)
	if err := gcexportdata.Write(os.Stdout, nil, loaded[0].Types); err != nil {
		log.Fatal(err)
	}
}
