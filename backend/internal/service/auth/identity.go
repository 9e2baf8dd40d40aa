package auth

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A mapping can name these in place of a group, for providers that send none.
const (
	emailPrefix  = "email:"
	domainPrefix = "domain:"
)

const googleIssuer = "https://accounts.google.com"

var emailOrDomain = regexp.MustCompile(`^(` + emailPrefix + `.+@|` + domainPrefix + `.+\.)`)

// Identity is who the provider says a person is.
type Identity struct {
	Subject, Email, Name string
	// Groups include the address and the domain that the provider vouches for.
	Groups []string
	// Unread says why some groups may be missing.
	Unread error
	// IDsOnly is set if groups came by id, although the provider may usually send their names.
	IDsOnly bool
}

func (p *Provider) identityOf(known claims) Identity {
	email := cmp.Or(known.text("email"), known.text("preferred_username"), known.text("sub"))
	identity := Identity{
		// Google spells its issuer in two ways, so the token's own would make two people of one.
		Subject: p.Issuer + " " + known.text("sub"),
		Email:   NormalEmail(email), Name: cmp.Or(known.text("name"), email),
		// Whoever may name a group must not pass for someone else by it.
		Groups: slices.DeleteFunc(known.list(p.GroupsClaim), emailOrDomain.MatchString),
	}
	if p.vouchesForEmail(known) {
		identity.Groups = append(identity.Groups, emailPrefix+identity.Email)
	}
	if domain := known.text("hd"); domain != "" && p.Issuer == googleIssuer {
		identity.Groups = append(identity.Groups, domainPrefix+strings.ToLower(domain))
	}
	return identity
}

func (p *Provider) vouchesForEmail(known claims) bool {
	email := NormalEmail(known.text("email"))
	// A private Google account keeps an address that it verified once, even after its owner has lost it.
	if p.Issuer == googleIssuer && known.text("hd") == "" && !strings.HasSuffix(email, "@gmail.com") {
		return false
	}
	return email != "" && (known["email_verified"] == true || known["email_verified"] == "true")
}

type claims map[string]any

func (c claims) fillFrom(more claims) {
	// That one address is verified says nothing of another.
	if c["email"] != nil && more["email"] != nil && NormalEmail(c.text("email")) != NormalEmail(more.text("email")) {
		delete(more, "email_verified")
	}
	for name, value := range more {
		if c[name] == nil {
			c[name] = value
		}
	}
}

// at also follows a path, such as Keycloak's realm_access.roles.
func (c claims) at(name string) any {
	outer, rest, _ := strings.Cut(name, ".")
	if inner, nested := c[outer].(map[string]any); nested && c[name] == nil {
		return claims(inner).at(rest)
	}
	return c[name]
}

// overflows reports whether the provider left a claim out for its size.
func (c claims) overflows(name string) bool {
	return c.at("_claim_names."+name) != nil || name == "groups" && c["hasgroups"] != nil
}

func (c claims) text(name string) string {
	text, _ := c[name].(string)
	return text
}

// list also takes a lone string, which some providers send for a single group.
func (c claims) list(name string) (texts []string) {
	values, isList := c.at(name).([]any)
	if !isList {
		values = []any{c.at(name)}
	}
	for _, value := range values {
		if text, ok := value.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
