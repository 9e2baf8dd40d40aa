package api

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"headway/backend/internal/service/auth"
	"headway/backend/internal/service/fault"
	"headway/backend/internal/service/roster"
)

const ssoCallback = "/auth/sso/callback"

var (
	// localPath excludes what browsers read as another host: //host, /\host, and those with white space.
	localPath = regexp.MustCompile(`^/[^/\\\s][^\\\s]*$`)
	errNoSSO  = fault.NotFound.New("single sign-on is not set up")
)

type redirect struct {
	Location string `header:"Location"`
}

func (s *Server) callbackURL() string { return s.PublicURL + prefix + ssoCallback }

type ssoStart struct {
	Next string `query:"next" maxLength:"1000" doc:"The dashboard path to end on"`
}

func (s *Server) startSSO(ctx context.Context, in *ssoStart) (*redirect, error) {
	if s.SSO == nil {
		return nil, errNoSSO
	}
	return s.toProvider(ctx, nil, in.Next), nil
}

func (s *Server) toProvider(ctx context.Context, scopes []string, next string) *redirect {
	attempt := auth.Attempt{CallbackURL: s.callbackURL(), Verifier: auth.NewVerifier(), Scopes: scopes}
	location, err := s.SSO.SignInURL(ctx, attempt)
	if err != nil {
		return s.backToSignIn(ctx, next, err)
	}
	s.keepAttempt(ctx, attempt, next)
	return &redirect{Location: location}
}

func (s *Server) finishSSO(ctx context.Context, in *auth.Answer) (*redirect, error) {
	if s.SSO == nil {
		return nil, errNoSSO
	}
	attempt, next := s.takeAttempt(ctx, in.State)
	identity, err := s.SSO.Identify(ctx, attempt, *in)
	if retry, again := errors.AsType[*auth.Retry](err); again {
		return s.toProvider(ctx, retry.Scopes, next), nil
	}
	if err != nil {
		return s.backToSignIn(ctx, next, err), nil
	}
	started, err := s.Auth.SignInAs(ctx, identity)
	if err != nil {
		// A mapping must spell a group as the provider does, and nothing else shows how that is.
		return s.backToSignIn(ctx, next, err, "email", identity.Email, "groups", strings.Join(identity.Groups, ", ")), nil
	}
	s.beginSession(ctx, started)
	s.auditSignIn(ctx, &huma.Operation{OperationID: "finishSSO", Summary: "Sign in with single sign-on"}, nil, reply(memberChange{Role: started.Role, Owners: started.Owners}))
	if !localPath.MatchString(next) {
		next = "/"
	}
	return &redirect{Location: next}, nil
}

func (s *Server) backToSignIn(ctx context.Context, next string, err error, logged ...any) *redirect {
	s.Log.With(logged...).WarnContext(ctx, "single sign-on failed", "error", err)
	message := "single sign-on failed; the server's log has the cause"
	if known, ok := errors.AsType[*fault.Error](err); ok {
		message = known.Message
	}
	page := s.leaveSignInError(ctx, message)
	if localPath.MatchString(next) {
		page += "&next=" + url.QueryEscape(next)
	}
	return &redirect{Location: page}
}

type groupMappings struct {
	Mappings []roster.GroupMapping `json:"mappings" maxItems:"1000"`
}

type ssoSettings struct {
	Issuer      string                `json:"issuer"      doc:"Empty unless the server has --oidc-issuer"`
	CallbackURL string                `json:"callbackUrl" doc:"The redirect URI to register with the provider"`
	Mappings    []roster.GroupMapping `json:"mappings"`
}

func (s *Server) getSSO(ctx context.Context, _ *struct{}) (*body[ssoSettings], error) {
	mappings, err := s.org(ctx).GroupMappings(ctx)
	settings := ssoSettings{CallbackURL: s.callbackURL(), Mappings: mappings}
	if s.SSO != nil {
		settings.Issuer = s.SSO.Issuer
	}
	return reply(settings), err
}

func (s *Server) setGroupMappings(ctx context.Context, in *body[groupMappings]) (*body[ssoSettings], error) {
	changes, err := s.Auth.SetGroupMappings(ctx, principal(ctx), in.Body.Mappings)
	if err != nil {
		return nil, err
	}
	maps.Copy(trailDetails(ctx), changes)
	return s.getSSO(ctx, nil)
}

// Each sign-in under way has a cookie of its own, so that tabs do not overwrite each other's.
const (
	attemptCookiePrefix = "headway_sso_"
	attemptLife         = 10 * time.Minute
	// maxAttemptBytes keeps abandoned sign-ins from making requests too large for a proxy.
	maxAttemptBytes = 4000
)

func attemptCookie(state string) string { return fmt.Sprintf("%s%.16s", attemptCookiePrefix, state) }

// keepAttempt also keeps the page to end on.
func (s *Server) keepAttempt(ctx context.Context, attempt auth.Attempt, next string) {
	value := url.Values{"verifier": {attempt.Verifier}, "scope": attempt.Scopes, "next": {next}}.Encode()
	s.setCookie(ctx, attemptCookie(attempt.State()), value, attemptLife)
	size := len(value)
	// Browsers send the oldest cookie first.
	for _, cookie := range slices.Backward(callOf(ctx).gin.Request.Cookies()) {
		if !strings.HasPrefix(cookie.Name, attemptCookiePrefix) {
			continue
		}
		if size += len(cookie.Name) + len(cookie.Value); size > maxAttemptBytes {
			s.setCookie(ctx, cookie.Name, "", -time.Second)
		}
	}
}

// takeAttempt returns one without a verifier if this browser did not begin it.
func (s *Server) takeAttempt(ctx context.Context, state string) (attempt auth.Attempt, next string) {
	cookie, err := callOf(ctx).gin.Request.Cookie(attemptCookie(state))
	if errors.Is(err, http.ErrNoCookie) {
		return attempt, ""
	}
	s.setCookie(ctx, cookie.Name, "", -time.Second)
	kept, _ := url.ParseQuery(cookie.Value)
	return auth.Attempt{CallbackURL: s.callbackURL(), Verifier: kept.Get("verifier"), Scopes: kept["scope"]}, kept.Get("next")
}
