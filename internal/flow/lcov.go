package flow

import (
	"context"

	"agent-browser/internal/base/fault"
	"agent-browser/internal/base/files"
	"agent-browser/internal/base/git"
	"agent-browser/internal/coverage"
	"agent-browser/internal/coverage/verdict"
)

// keepCoverage also empties the last run's file, which must not pass for this one's.
func (s *Stage) keepCoverage(ctx context.Context, path string) error {
	if _, err := git.Folder(s.Project.Root).Base(ctx, ""); err != nil || !s.Settings.Coverage {
		return fault.New(fault.Unsupported, "--lcov needs a git repository, which says what the project's files are, and the coverage setting").WithHint("run `git init`, or turn the setting on")
	}
	s.Host.Coverage.KeepRuns()
	return files.WriteShared(path, nil)
}

func (s *Stage) writeCoverage(ctx context.Context, path string) error {
	if err := s.Host.CollectCoverage(ctx); err != nil {
		return err
	}
	return files.WriteShared(path, verdict.LCOV(coverage.Store{Project: s.Project}, s.Host.Coverage))
}
