package auth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"headway/backend/internal/service/fault"
)

const (
	groupsScope     = "groups"
	providerTimeout = 15 * time.Second
)

var usualScopes = []string{"profile", "email"}

// ProviderConfig names the installation's OpenID Connect identity provider. The operator sets it
// and organizations cannot, since whoever chooses the provider can sign in as anyone.
type ProviderConfig struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	// Scopes are asked for besides openid. If they are nil, Headway chooses.
	Scopes      []string
	GroupsClaim string
}

// Provider is discovered on first use, so that Headway starts while it is down.
type Provider struct {
	ProviderConfig
	// Transport is the default one if it is nil.
	Transport  http.RoundTripper
	discovered atomic.Pointer[discovery]
}

type discovery struct {
	*oidc.Provider `json:"-"`
	Scopes         []string `json:"scopes_supported"`
	ClaimNames     []string `json:"claims_supported"`
	// GraphHost is where Entra ID keeps the groups that do not fit in a token.
	GraphHost string `json:"msgraph_host"`
}

// Attempt is one sign-in under way. The browser keeps it in a cookie, so any replica can finish it.
type Attempt struct {
	CallbackURL string
	// Verifier is PKCE's, and state and nonce derive from it.
	Verifier string
	// Scopes are set in the attempt that follows a Retry.
	Scopes []string
}

// NewVerifier returns the secret of a new Attempt.
func NewVerifier() string { return oauth2.GenerateVerifier() }

// State is what the provider hands back to say which attempt it answers.
func (a Attempt) State() string { return a.derive("state") }

func (a Attempt) derive(purpose string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(purpose+a.Verifier)))
}

// Answer is what the browser brings back from the provider.
type Answer struct {
	State       string `query:"state"`
	Code        string `query:"code"`
	Error       string `query:"error"`
	Description string `query:"error_description"`
}

// Retry is the error of a first attempt that can succeed with other scopes.
type Retry struct{ Scopes []string }

func (r *Retry) Error() string { return fmt.Sprintf("sign in again with the scopes %q", r.Scopes) }

func (p *Provider) withClient(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Transport: p.Transport, Timeout: providerTimeout})
}

func (p *Provider) connect(ctx context.Context, attempt Attempt) (*discovery, *oauth2.Config, error) {
	found := p.discovered.Load()
	if found == nil {
		provider, err := oidc.NewProvider(p.withClient(ctx), p.Issuer)
		if found = (&discovery{Provider: provider}); err == nil {
			err = provider.Claims(found)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("discover the identity provider at --oidc-issuer %s: %w", p.Issuer, err)
		}
		p.discovered.Store(found)
	}
	return found, &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: found.Endpoint(), RedirectURL: attempt.CallbackURL,
		Scopes: slices.Compact(append([]string{oidc.ScopeOpenID}, p.scopes(found, attempt)...)),
	}, nil
}

// scopes tries groups where it is listed: Dex and Okta need it, and others refuse it.
func (p *Provider) scopes(provider *discovery, attempt Attempt) []string {
	switch {
	case p.Scopes != nil:
		return p.Scopes
	case attempt.Scopes != nil:
		return attempt.Scopes
	case slices.Contains(provider.Scopes, groupsScope):
		return append(slices.Clone(usualScopes), groupsScope)
	}
	return usualScopes
}

func (p *Provider) mayRetry(attempt Attempt) bool { return p.Scopes == nil && attempt.Scopes == nil }

// SignInURL is where the browser goes first.
func (p *Provider) SignInURL(ctx context.Context, attempt Attempt) (string, error) {
	_, config, err := p.connect(ctx, attempt)
	if err != nil {
		return "", err
	}
	return config.AuthCodeURL(attempt.State(), oidc.Nonce(attempt.derive("nonce")), oauth2.S256ChallengeOption(attempt.Verifier)), nil
}

// Identify finishes an attempt. Its error may be a *Retry.
func (p *Provider) Identify(ctx context.Context, attempt Attempt, answer Answer) (Identity, error) {
	if attempt.Verifier == "" || answer.State != attempt.State() {
		return Identity{}, fault.Unauthorized.New("the sign-in took too long, or began in another browser or at another address; try again")
	}
	ctx = p.withClient(ctx)
	provider, config, err := p.connect(ctx, attempt)
	if err != nil {
		return Identity{}, err
	}
	askedForGroups := slices.Contains(config.Scopes, groupsScope)
	if answer.Error == "invalid_scope" && askedForGroups && p.mayRetry(attempt) {
		// Keycloak lists all scopes of a realm, also those that this client may not ask for.
		return Identity{}, &Retry{Scopes: usualScopes}
	}
	if answer.Error != "" {
		return Identity{}, fault.Unauthorized.New("the identity provider refused the sign-in: %.300s", cmp.Or(answer.Description, answer.Error))
	}
	token, err := config.Exchange(ctx, answer.Code, oauth2.VerifierOption(attempt.Verifier))
	if err != nil {
		return Identity{}, fmt.Errorf("exchange the sign-in code: %w", err)
	}
	known, err := p.readClaims(ctx, provider, attempt, token)
	if err != nil {
		return Identity{}, err
	}
	identity := p.identityOf(known)
	switch {
	case known.at(p.GroupsClaim) != nil:
	case known.overflows(p.GroupsClaim):
		err = identity.addGraphGroups(ctx, provider.GraphHost, token, p.mayRetry(attempt))
	case p.Scopes != nil && !askedForGroups && p.GroupsClaim == groupsScope && slices.Contains(provider.Scopes, groupsScope):
		identity.Unread = fault.Forbidden.New("the identity provider sent no groups; if you are in some, the operator needs to add groups to --oidc-scopes")
	}
	return identity, err
}

// readClaims takes from userinfo what the ID token leaves out, as Okta's does with groups.
func (p *Provider) readClaims(ctx context.Context, provider *discovery, attempt Attempt, token *oauth2.Token) (known claims, err error) {
	raw, _ := token.Extra("id_token").(string)
	idToken, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, fmt.Errorf("verify the ID token: %w", err)
	}
	if idToken.Nonce != attempt.derive("nonce") {
		return nil, fault.Unauthorized.New("the ID token belongs to another sign-in")
	}
	if err := idToken.Claims(&known); err != nil {
		return nil, err
	}
	hasEmail := known["email"] != nil && (known["email_verified"] != nil || !slices.Contains(provider.ClaimNames, "email_verified"))
	if known.at(p.GroupsClaim) != nil && hasEmail || provider.UserInfoEndpoint() == "" {
		return known, nil
	}
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		return nil, fmt.Errorf("read userinfo: %w", err)
	}
	if info.Subject != idToken.Subject {
		return nil, fault.Unauthorized.New("the identity provider's userinfo describes someone else")
	}
	var more claims
	err = info.Claims(&more)
	known.fillFrom(more)
	return known, err
}
