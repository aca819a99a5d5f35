// Command bench times a built tributary command on made-up data, and prints
// the results as Markdown. Progress goes to standard error.
//
// It streams all data, because Linux counts a parent's memory in the peak of
// each process that it starts.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/tributary-mdm/tributary/shared/job"
)

// bench is one run of the program.
type bench struct {
	ctx               context.Context
	out, progress     io.Writer
	tributary, python string
	// appendix is a file that keeps the latest tables, if it is set.
	appendix string
	// dir holds every hub and file, and is removed at the end.
	dir  string
	rows int
	seed uint64
}

var suites = map[string]func(*bench){
	"headline":  (*bench).headline,
	"features":  (*bench).features,
	"formats":   (*bench).formats,
	"lookups":   (*bench).lookups,
	"small":     (*bench).smallWork,
	"lambda":    (*bench).lambda,
	"handlers":  (*bench).handlers,
	"scale":     (*bench).scale,
	"directory": (*bench).directory,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	b := &bench{ctx: ctx, progress: os.Stderr}
	flag.StringVar(&b.tributary, "tributary", "bin/tributary", "the command to time")
	flag.StringVar(&b.python, "python", "python3", "a Python; Splink and DuckDB are timed too if it has them")
	flag.StringVar(&b.appendix, "appendix", "", "also replace the suites' tables in this file, such as docs/benchmarks.md")
	flag.IntVar(&b.rows, "rows", 1_000_000, "rows in the first load")
	flag.Uint64Var(&b.seed, "seed", 1, "the same seed gives the same data")
	names := flag.String("suites", "headline,features,formats,lookups,small,lambda,handlers",
		"the suites to run; scale and directory are for very many rows")
	flag.Parse()

	var err error
	if function := os.Getenv(functionVariable); function != "" {
		err = serveFunction(ctx, job.Function(function))
	} else if step := os.Getenv(fileStepVariable); step != "" {
		err = runFileStep(step, flag.Args())
	} else {
		err = b.run(strings.Split(*names, ","))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	defer catch(&err)
	if i := slices.IndexFunc(names, func(name string) bool { return suites[name] == nil }); i >= 0 {
		return fmt.Errorf("there is no suite %q: see -help", names[i])
	}
	expect(b.rows >= fewRows, "-rows must be at least %d", fewRows)
	b.dir = must(os.MkdirTemp("", "tributary-bench-"))
	defer func() { check(os.RemoveAll(b.dir)) }()

	for _, name := range names {
		b.runSuite(name)
	}
	return nil
}

func (b *bench) runSuite(name string) {
	var section strings.Builder
	b.out = io.MultiWriter(os.Stdout, &section)
	fmt.Fprintf(b.out, "%s`%s` at %s\n", sectionStart, name, count(b.rows))
	b.paragraph("Measured on %d cores (%s/%s) with seed %d.", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, b.seed)
	suites[name](b)
	if b.appendix != "" {
		updateAppendix(b.appendix, section.String())
	}
}

// failure unwinds the run. Each step needs the ones before it, so no step has
// anything to do about an error but stop.
type failure struct{ error }

func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case failure:
		*err = cause.error
	default:
		panic(cause)
	}
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// expect keeps a step that did not do its work from passing for a quick one.
func expect(holds bool, format string, args ...any) {
	if !holds {
		check(fmt.Errorf(format, args...))
	}
}
