package auth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"headway/backend/internal/service/fault"
)

// graphScope lets a person read their own groups. It is asked for only once it is missed, since it may need consent.
const graphScope = "User.Read"

var (
	errGraphForbidden = errors.New("the access token lacks " + graphScope)
	errOverage        = fault.Upstream.New("you are in more groups than the identity provider puts in a token, and they could not be looked up; " +
		"try again, or ask the operator to allow " + graphScope + " or to send only the groups assigned to Headway")
)

// addGraphGroups looks up what Entra ID leaves out of a token above 200 groups.
func (i *Identity) addGraphGroups(ctx context.Context, host string, token *oauth2.Token, mayRetry bool) error {
	groups, err := graphGroups(ctx, host, token)
	if errors.Is(err, errGraphForbidden) && mayRetry {
		return &Retry{Scopes: append(slices.Clone(usualScopes), graphScope)}
	}
	if err != nil {
		i.Unread = fmt.Errorf("%w: %w", errOverage, err)
	}
	i.Groups, i.IDsOnly = append(i.Groups, groups...), true
	return nil
}

// graphGroups passes over the address in the token, which may be that of the retired Azure AD Graph.
func graphGroups(ctx context.Context, host string, token *oauth2.Token) ([]string, error) {
	if host == "" {
		return nil, errors.New("the provider names no Microsoft Graph host")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+host+"/v1.0/me/getMemberObjects", strings.NewReader(`{"securityEnabledOnly":false}`))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := oauth2.NewClient(ctx, oauth2.StaticTokenSource(token)).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusForbidden {
		return nil, errGraphForbidden
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", host, response.Status)
	}
	var memberOf struct {
		IDs []string `json:"value"`
	}
	err = json.UnmarshalRead(response.Body, &memberOf)
	return memberOf.IDs, err
}
