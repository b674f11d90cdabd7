//go:build !linux

package devserver

func adoptOrphans() {}
