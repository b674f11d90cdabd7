package chromium

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agent-browser/internal/browser/cdp"
	"agent-browser/internal/page"
	"agent-browser/internal/source/cascade"
)

type textRange struct{ StartLine, StartColumn int }

type protocolStyle struct {
	StyleSheetID  string
	CSSProperties []struct {
		Name, Value         string
		Important, Disabled bool
		ParsedOk            *bool
		Range               *textRange
	}
}

type matchedRule struct {
	MatchingSelectors []int
	Rule              struct {
		Origin                string
		OriginTreeScopeNodeID int
		Style                 protocolStyle
		NestingSelectors      []string
		SelectorList          struct {
			Selectors []struct {
				Text        string
				Specificity struct{ A, B, C int }
			}
		}
		Layers []struct {
			Text  string
			Range textRange
		}
	}
}

type matchedStyles struct {
	InlineStyle, AttributesStyle protocolStyle
	MatchedCSSRules              []matchedRule
	Inherited                    []matchedStyles
}

type sheetHeader struct {
	StyleSheetID, SourceURL, SourceMapURL string
	OwnerNode                             int
	StartLine                             int
}

// Styles is what the browser knows of the rules that may set one property of an element.
type Styles struct {
	// Levels has the element, and then each of its ancestors.
	Levels []cascade.Level
	// Sheets has, by their ids, the sheets in which such rules stand.
	Sheets map[string]cascade.Sheet
}

// Styles finds the rules that may set a property.
func (n Node) Styles(ctx context.Context, property string) (styles Styles, err error) {
	t := n.target
	// While these domains are on, they tell of every change to the page.
	defer t.send("DOM.disable", nil)
	defer t.send("CSS.disable", nil)
	added, err := announcements[struct{ Header sheetHeader }](t, "CSS.styleSheetAdded", func() error {
		return awaitAll(ctx, t.post("DOM.getDocument", object{"depth": 0}), t.post("CSS.enable", nil))
	})
	if err == nil {
		styles.Levels, err = n.levels(ctx, property)
	}
	styles.Sheets = map[string]cascade.Sheet{}
	for _, sheet := range added {
		if id := sheet.Header.StyleSheetID; err == nil && slices.ContainsFunc(styles.Levels, func(level cascade.Level) bool { return level.Uses(id) }) {
			styles.Sheets[id], err = t.readSheet(ctx, sheet.Header)
		}
	}
	return styles, err
}

func (n Node) levels(ctx context.Context, property string) (levels []cascade.Level, err error) {
	node, err := call[struct{ NodeID int }](ctx, n.target, "DOM.requestNode", object{"objectId": n.objectID})
	if err != nil {
		return nil, err
	}
	matched, err := call[matchedStyles](ctx, n.target, "CSS.getMatchedStylesForNode", object{"nodeId": node.NodeID})
	if err != nil {
		return nil, err
	}
	var names [][]string
	for _, styles := range append([]matchedStyles{matched}, matched.Inherited...) {
		level := cascade.Level{Declarations: styles.declarations()}
		levels, names = append(levels, level), append(names, level.Properties())
	}
	answer, err := n.callOrigins(ctx, "styleFactsOf", true, object{"value": property}, object{"value": names})
	facts := cdp.Decode[[]page.StyleFacts](answer.Value)
	levels = levels[:min(len(levels), len(facts))]
	for i := range levels {
		levels[i].StyleFacts = facts[i]
	}
	return levels, err
}

// declarations keeps the browser's order, in which the later of two normal declarations wins.
func (m matchedStyles) declarations() []cascade.Declaration {
	var browsers, authors []cascade.Declaration
	for _, matched := range m.MatchedCSSRules {
		if rule := matched.describe(); rule.Origin == cascade.Browser {
			browsers = append(browsers, matched.Rule.Style.declarations(rule)...)
		} else {
			authors = append(authors, matched.Rule.Style.declarations(rule)...)
		}
	}
	return slices.Concat(browsers, m.AttributesStyle.declarations(cascade.Rule{Origin: cascade.Attribute}), authors, m.InlineStyle.declarations(cascade.Rule{Origin: cascade.Inline}))
}

func (m matchedRule) describe() cascade.Rule {
	rule := cascade.Rule{Origin: cascade.Author, Scope: m.Rule.OriginTreeScopeNodeID, Sheet: m.Rule.Style.StyleSheetID}
	if m.Rule.Origin == "user-agent" {
		rule.Origin = cascade.Browser
	}
	for i, selector := range m.Rule.SelectorList.Selectors {
		weight := []int{selector.Specificity.A, selector.Specificity.B, selector.Specificity.C}
		if slices.Contains(m.MatchingSelectors, i) && slices.Compare(weight, rule.Specificity) > 0 {
			rule.Selector, rule.Specificity = selector.Text, weight
		}
	}
	for _, outer := range m.Rule.NestingSelectors {
		if strings.Contains(outer, ",") {
			outer = ":is(" + outer + ")"
		}
		rule.Selector = strings.ReplaceAll(rule.Selector, "&", outer)
	}
	for _, layer := range m.Rule.Layers {
		// Two layers without a name are two layers.
		rule.Layers = append(rule.Layers, cmp.Or(layer.Text, cascade.UnnamedLayer(rule.Sheet, layer.Range.StartLine, layer.Range.StartColumn)))
	}
	return rule
}

// The browser lists the declarations as they were written, where it has the text, and then again as it parsed them.
func (s protocolStyle) declarations(rule cascade.Rule) (all []cascade.Declaration) {
	for _, p := range s.CSSProperties {
		if p.Disabled || p.Range == nil && s.CSSProperties[0].Range != nil {
			continue
		}
		value, _, _ := strings.Cut(p.Value, "!important")
		declaration := cascade.Declaration{Rule: rule, Property: p.Name, Value: strings.TrimSpace(value), IsImportant: p.Important, IsInvalid: p.ParsedOk != nil && !*p.ParsedOk}
		if p.Range != nil {
			declaration.Line, declaration.Column = p.Range.StartLine+1, p.Range.StartColumn+1
		}
		all = append(all, declaration)
	}
	return all
}

func (t *Target) readSheet(ctx context.Context, header sheetHeader) (cascade.Sheet, error) {
	content, err := call[struct{ Text string }](ctx, t, "CSS.getStyleSheetText", object{"styleSheetId": header.StyleSheetID})
	sheet := cascade.Sheet{URL: header.SourceURL, MapURL: header.SourceMapURL, Text: content.Text, LinesBefore: header.StartLine}
	if err != nil || header.OwnerNode == 0 {
		return sheet, err
	}
	owner, err := call[struct{ Node struct{ Attributes []string } }](ctx, t, "DOM.describeNode", object{"backendNodeId": header.OwnerNode})
	for pair := range slices.Chunk(owner.Node.Attributes, 2) {
		if pair[0] == "data-vite-dev-id" {
			sheet.File, _, _ = strings.Cut(pair[1], "?")
		}
	}
	return sheet, err
}
