package auth

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUserinfoVerifiesOnlyItsOwnAddress(t *testing.T) {
	for verified, groups := range map[string][]string{"Ops@example.com": {"email:ops@example.com"}, "guest@example.com": nil} {
		known := claims{"sub": "1", "email": "ops@example.com"}
		known.fillFrom(claims{"email": verified, "email_verified": true})
		assert.Equal(t, groups, new(Provider).identityOf(known).Groups, verified)
	}
}
