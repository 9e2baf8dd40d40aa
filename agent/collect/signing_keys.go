package collect

import (
	"context"
	"io"
)

const maxSigningKeysBytes = 64 << 10

// SigningKeys reads the public keys of the cluster's service account tokens, as a JSON Web Key Set.
func (c *Collector) SigningKeys(ctx context.Context) (string, error) {
	var keys []byte
	err := c.client.get(ctx, request{path: "/openid/v1/jwks", accept: "application/jwk-set+json"}, func(body answer) (err error) {
		keys, err = io.ReadAll(io.LimitReader(body, maxSigningKeysBytes))
		return err
	})
	return string(keys), err
}
