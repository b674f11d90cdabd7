package source

import (
	"cmp"
	"context"
	"path"

	"agent-browser/internal/source/cascade"
)

// PlaceOf finds where a CSS declaration was written. Its file is "" in a sheet that a script made from no file that it names.
func (r *Resolver) PlaceOf(ctx context.Context, d cascade.Declaration, sheet cascade.Sheet, pageURL string) Frame {
	if sheet.MapURL != "" && d.Line > 0 {
		base := cmp.Or(sheet.URL, pageURL)
		if sheet.File != "" {
			base = "file://" + path.Join("/", sheet.File)
		}
		if linked := r.load(ctx, base, sheet.MapURL); linked != nil {
			place := Frame{Line: d.Line, Column: d.Column}
			if linked.apply(&place); place.Line > 0 && path.Ext(place.File) != "" {
				return Frame{File: r.shorten(place.File, pageURL), Line: place.Line}
			}
		}
	}
	if sheet.File+sheet.URL == "" {
		return Frame{}
	}
	place := Frame{File: r.shorten(cmp.Or(sheet.File, sheet.URL), pageURL)}
	if original, isOwn := r.readOwn(place.File); isOwn {
		place.Line = sheet.LineIn(original, d)
	} else if sheet.File+sheet.MapURL == "" && d.Line > 0 {
		place.Line = sheet.LinesBefore + d.Line
	}
	return place
}
