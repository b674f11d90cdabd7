package frontier

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"agent-browser/internal/base/lazy"
)

const (
	signOut = `(log|sign)[ _-]?(me[ _-]?)?(out|off)|end[ _-]?session|abmelden|ausloggen|d[ée]connexion|d[ée]connecter|cerrar[ _-]sesi[oó]n|sair|esci|uitloggen|wyloguj`
	destroy = `delete|destroy|remove|unsubscribe|opt[ _-]?out|revoke|deactivate|disconnect|purge|erase|wipe|l[öo]schen|supprimer|eliminar|borrar|excluir`
	// These are signs in any script, where words are not parted by spaces.
	signOutSigns = `выйти|выход|ログアウト|退出|登出|注销|로그아웃`
	destroySigns = `удалить|削除|删除|삭제`
	// In a URL these name what a request does, while in a link's text they mostly only lead to a form or back from one.
	urlVerbs = `del|trash|cancel|reset|clear|empty|archive|approve|reject|ban|disable|enable|toggle|impersonate`
)

var (
	signOutWords = lazy.Regexp(`(?i)(^|\PL)(` + signOut + `)($|\PL)|` + signOutSigns)
	unsafeWords  = lazy.Regexp(`(?i)(^|\PL)(` + signOut + `|` + destroy + `)($|\PL)|` + signOutSigns + `|` + destroySigns)
	// "/archive" is a page, and "/posts/7/archive" an act.
	unsafeVerb   = lazy.Regexp(`(?i)/\d[\w-]*/(` + urlVerbs + `)/?($|[?#])|/(` + urlVerbs + `)/\d+/?($|[?#])|[?&](action|do|op|cmd|_method)=(` + urlVerbs + `)\b|/(cart|basket)/(clear|empty)\b`)
	wordStart    = lazy.Regexp(`([a-z])([A-Z])`)
	isYear       = lazy.Regexp(`/(19|20)\d\d/?($|[?#])`)
	downloadPath = lazy.Regexp(`(?i)\.(pdf|zip|gz|tgz|tar|7z|rar|csv|tsv|xlsx?|docx?|pptx?|od[ts]|ics|vcf|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|wav|ogg|dmg|exe|msi|deb|rpm|apk|iso|bin|epub|rss|atom|xml|json|txt|patch|diff|bundle)$`)
	assetURL     = lazy.Regexp(`(?i)^[^?]*\.([cm]?[jt]sx?|vue|svelte|s?css|map|svg|png|jpe?g|gif|webp|avif|ico|woff2?)($|\?)`)
	idPart       = lazy.Regexp(`^[\d.:T+_-]*\d[\d.:TZ+_-]*(\.html?)?$|^[\da-fA-F-]{8,}$|^[A-Za-z\d_]*\d[A-Za-z\d_]{11,}$`)
	digits       = lazy.Regexp(`\d+`)
	loginPath    = lazy.Regexp(`(?i)(^|[/#_-])((log|sign)[_-]?(in|on)|auth|authorize|sso|sessions?/new)($|[/?._-])`)
)

// SignsOut says whether a control's name says that it ends the login.
func SignsOut(name string) bool { return signOutWords().MatchString(name) }

// IsUnsafeURL says whether a URL says that to ask for it signs out, deletes or otherwise acts.
func IsUnsafeURL(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	query, _ := url.QueryUnescape(parsed.RawQuery)
	written := parsed.Path + "?" + query + "#" + parsed.Fragment
	return unsafeWords().MatchString(wordStart().ReplaceAllString(written, "$1 $2")) || unsafeVerb().MatchString(written) && !isYear().MatchString(written)
}

// Acts is IsUnsafeURL for any request of a page, which also asks for files with names such as delete.svg.
func Acts(address string) bool { return !assetURL().MatchString(address) && IsUnsafeURL(address) }

// IsLogin says whether a URL is named as a page to sign in on.
func IsLogin(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && (loginPath().MatchString(parsed.Path) || loginPath().MatchString(parsed.Fragment))
}

// patternsOf writes a URL once without its ids, and once without its last name and its values too. A route in the fragment counts as more of the path.
func patternsOf(address *url.URL) (byID, byName string, depth int) {
	route, routeQuery, _ := strings.Cut(address.Fragment, "?")
	parts := strings.FieldsFunc(address.Path+"/"+route, func(r rune) bool { return r == '/' })
	withoutID := func(part string) string { return idPart().ReplaceAllString(part, "*") }
	for i := range parts {
		parts[i] = withoutID(parts[i])
	}
	query, _ := url.ParseQuery(address.RawQuery + "&" + routeQuery)
	names := slices.Sorted(maps.Keys(query))
	byID = "id " + strings.Join(parts, "/")
	for _, name := range names {
		byID += "&" + name + "=" + withoutID(query.Get(name))
	}
	switch last := len(parts) - 1; {
	case len(names) > 0:
		names = []string{"?"}
	case last > 0:
		parts[last] = "*"
	case last == 0:
		// The pages at the top are all different ones, unless they are numbered.
		parts[0] = digits().ReplaceAllString(parts[0], "*")
	}
	return byID, "name " + strings.Join(append(parts, names...), "/"), len(parts)
}
