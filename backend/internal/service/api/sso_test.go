package api_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/backend/apiclient"
	"headway/backend/internal/service/api"
	"headway/backend/internal/service/api/apitest"
	"headway/backend/internal/service/auth"
	"headway/backend/internal/service/roster"
)

type ssoLab struct {
	*apitest.Harness
	provider *mockoidc.MockOIDC
}

func newSSOLab(t *testing.T) ssoLab {
	provider, err := mockoidc.Run()
	require.NoError(t, err)
	t.Cleanup(func() { _ = provider.Shutdown() })
	h := apitest.New(t, func(o *api.Options) {
		o.SSO = &auth.Provider{ProviderConfig: auth.ProviderConfig{
			Issuer: provider.Issuer(), ClientID: provider.ClientID, ClientSecret: provider.ClientSecret,
			GroupsClaim: "groups",
		}}
	})
	h.Admin.Put("/sso", object{"mappings": []object{
		{"group": "platform", "role": "admin", "teams": []string{"platform"}},
		{"group": "shop", "role": "viewer", "teams": []string{"checkout", "platform"}},
	}}).Status(200)
	return ssoLab{h, provider}
}

// begin goes as far as the provider's answer, and returns the callback URL.
func (l ssoLab) begin(user mockoidc.User, next string) (browser *apiclient.Client, callback string) {
	l.provider.QueueUser(user)
	browser = l.WithToken("")
	browser.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return browser, redirectOf(browser, redirectOf(browser, "/auth/sso?next="+url.QueryEscape(next)))
}

func (l ssoLab) signIn(user mockoidc.User, next string) (browser *apiclient.Client, landing string) {
	browser, callback := l.begin(user, next)
	return browser, redirectOf(browser, callback)
}

func redirectOf(browser *apiclient.Client, from string) string {
	return browser.Get(from).Status(302).Header.Get("Location")
}

// signInError is what the sign-in page shows.
func signInError(browser *apiclient.Client) string {
	return browser.Get("/auth/options").Field("error")
}

func inGroups(groups ...string) *mockoidc.MockUser {
	return &mockoidc.MockUser{Subject: "1", Email: "ops@example.com", Groups: groups}
}

// userinfoOnly is a user of a provider that keeps ID tokens small.
type userinfoOnly struct{ *mockoidc.MockUser }

func (userinfoOnly) Claims(_ []string, claims *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	return claims, nil
}

func TestGroupsDecideRoleAndTeamsAtEverySignIn(t *testing.T) {
	t.Parallel()
	l := newSSOLab(t)
	first, landing := l.signIn(inGroups("platform", "shop", "other"), "/findings?target=1.32")
	assert.Equal(t, "/findings?target=1.32", landing)
	assert.Equal(t, roster.Admin, whoIs(first).Role)
	assert.Equal(t, []string{"checkout", "platform"}, whoIs(first).Teams)
	assert.Contains(t, l.Admin.Get("/trail").Body, "finishSSO")

	second, _ := l.signIn(userinfoOnly{inGroups("shop")}, "")
	assert.Equal(t, "ops@example.com", whoIs(second).User.Email)
	assert.Equal(t, roster.Viewer, whoIs(first).Role)

	refused, landing := l.signIn(inGroups("other"), "/findings?target=1.32")
	assert.Equal(t, "/sign-in?error=sso&next=%2Ffindings%3Ftarget%3D1.32", landing)
	assert.Contains(t, signInError(refused), "group")
	first.Get("/session").Status(401)
}

func TestTheLogHasTheGroupsOfWhoIsRefused(t *testing.T) {
	t.Parallel()
	l := newSSOLab(t)
	var log strings.Builder
	l.Server.Log = slog.New(slog.NewTextHandler(&log, nil))
	l.signIn(inGroups("/platform", "Night shift"), "")
	assert.Contains(t, log.String(), `email=ops@example.com groups="/platform, Night shift"`)
}

func TestChangedMappingsEndSSOSessions(t *testing.T) {
	t.Parallel()
	l := newSSOLab(t)
	browser, _ := l.signIn(inGroups("shop"), "")
	l.Admin.Put("/sso", object{"mappings": []object{}}).Status(200)
	browser.Get("/session").Status(401)
}

func TestSSONeverOpensAPasswordAccountOfTheSameEmail(t *testing.T) {
	t.Parallel()
	l := newSSOLab(t)
	local := joinAs(l.Harness, "ops@example.com", roster.Admin)
	browser, _ := l.signIn(inGroups("shop"), "")
	assert.NotEqual(t, whoIs(local).User.ID, whoIs(browser).User.ID)
	assert.Equal(t, roster.Admin, whoIs(local).Role)
}

func TestSSOFinishesOnlyWhereItBeganAndStaysOnThisSite(t *testing.T) {
	t.Parallel()
	l := newSSOLab(t)
	_, callback := l.begin(inGroups("shop"), "")
	stranger, _ := l.begin(inGroups("shop"), "")
	assert.True(t, strings.HasPrefix(redirectOf(stranger, callback), "/sign-in?error="))
	stranger.Get("/session").Status(401)

	for _, next := range []string{"//other.example", `/\other.example`, "https://other.example", "/\t/other.example"} {
		_, landing := l.signIn(inGroups("shop"), next)
		assert.Equal(t, "/", landing, next)
	}
}
