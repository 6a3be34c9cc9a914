package cli

import (
	"errors"
	"fmt"

	"clsuite/harness/internal/output/units"
	"clsuite/harness/internal/parboil/catalogue"
	"clsuite/harness/internal/parboil/store"

	"github.com/spf13/cobra"
)

func (a *app) datasetsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "datasets",
		Short: "List, fetch, import and verify Parboil's datasets",
		Long: "List, fetch, import and verify Parboil's datasets.\n" +
			"A NAME is a set, such as histo/default, or a benchmark, for all of its sets. SUITE_CACHE moves the cache.",
		Example: `  suite datasets list
  suite datasets fetch histo sgemm/small
  suite datasets import pb2.5datasets_standard.tgz`,
	}
	cmd.AddCommand(a.datasetsListCommand(), a.fetchCommand(), a.importCommand(), a.verifyCommand(), a.pathCommand())
	requireSubcommand(cmd)
	return cmd
}

// namedSets opens the store and returns the sets with the given names, or all if there are none.
func (a *app) namedSets(names []string) (*store.Store, []*catalogue.Set, error) {
	cached, err := a.openStore()
	if err != nil || len(names) == 0 {
		return cached, catalogue.Parboil().Sets, err
	}
	sets, err := catalogue.Parboil().Select(names)
	return cached, sets, err
}

func (a *app) fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fetch NAME... | --all",
		Short: "Download sets into the cache",
		Example: `  suite datasets fetch histo/default
  suite datasets fetch --all --mirror file:///shared/parboil`,
		ValidArgsFunction: completeSets,
	}
	all := cmd.Flags().Bool("all", false, "take every set, which needs Parboil's whole archive")
	var sources sourceFlags
	sources.register(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if *all == (len(names) > 0) {
			return errors.New(`give either sets' names or --all; "suite datasets list" shows them`)
		}
		cached, sets, err := a.namedSets(names)
		if err != nil {
			return err
		}
		if err := cached.Fetch(cmd.Context(), sets, sources.orEnvironment()); err != nil {
			return err
		}
		a.printCached(cached, sets)
		return nil
	}
	return cmd
}

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import PATH",
		Short: "Copy sets into the cache from Parboil's archive or an unpacked folder",
		Long: "Copy sets into the cache from Parboil's archive or an unpacked folder.\n" +
			"The original archive gives every set. Anything else gives those whose files have checksums in the catalogue.",
		Example: `  suite datasets import pb2.5datasets_standard.tgz
  suite datasets import ~/parboil/datasets`,
		Args: oneArgument,
		RunE: func(cmd *cobra.Command, paths []string) error {
			cached, err := a.openStore()
			if err != nil {
				return err
			}
			sets, err := cached.Import(cmd.Context(), paths[0])
			a.printCached(cached, sets)
			return err
		},
	}
}

func (a *app) printCached(cached *store.Store, sets []*catalogue.Set) {
	for _, set := range sets {
		fmt.Fprintf(a.stdout, "%s is cached in %s\n", set.ID(), units.Text(cached.Path(set)))
	}
}

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "verify [NAME...]",
		Short:             "Check the cached files against their checksums",
		Long:              "Check the cached files against their checksums. The exit code is 1 if one is damaged, or a named set is not cached.",
		Example:           "  suite datasets verify\n  suite datasets verify histo/default",
		ValidArgsFunction: completeSets,
		RunE: func(cmd *cobra.Command, names []string) error {
			cached, sets, err := a.namedSets(names)
			if err != nil {
				return err
			}
			var checked, failed int
			report := func(name string, problem error) {
				if len(names) == 0 && errors.Is(problem, store.ErrNotCached) {
					return
				}
				verdict := "ok"
				if checked++; problem != nil {
					verdict = problem.Error()
					failed++
				}
				fmt.Fprintf(a.stdout, "%s: %s\n", name, units.Text(verdict))
			}
			for _, set := range sets {
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				report(set.ID(), cached.Verify(set))
			}
			if len(names) == 0 {
				report(catalogue.Parboil().Archive.Path, cached.VerifyArchive())
			}
			if checked == 0 {
				a.say("no set is cached")
			}
			if failed > 0 {
				a.say(`%d of %d failed: "suite datasets fetch NAME" restores a set`, failed, checked)
				return exitFailed
			}
			return nil
		},
	}
}

func (a *app) pathCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "path [NAME...]",
		Short:             "Print the cache folder, or the folders of cached sets",
		Example:           "  suite datasets path\n  ls \"$(suite datasets path histo/default)/input\"",
		ValidArgsFunction: completeSets,
		RunE: func(_ *cobra.Command, names []string) error {
			cached, sets, err := a.namedSets(names)
			if err != nil {
				return err
			}
			if len(names) == 0 {
				fmt.Fprintln(a.stdout, cached.Dir())
				return nil
			}
			for _, set := range sets {
				if _, there := cached.Size(set); !there {
					return fmt.Errorf(`%s is not in the cache: "suite datasets fetch %[1]s" brings it`, set.ID())
				}
				fmt.Fprintln(a.stdout, cached.Path(set))
			}
			return nil
		},
	}
}
