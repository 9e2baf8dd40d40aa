package db_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"headway/db"
	"headway/db/dbtest"
)

func TestStoredLikenessesKeepTheirOrder(t *testing.T) {
	pool, err := db.Open(t.Context(), dbtest.EmptyURL(t))
	require.NoError(t, err)
	defer pool.Close()
	migration, err := os.ReadFile("migrations/0061_packed_likenesses.up.sql")
	require.NoError(t, err)
	_, err = pool.Exec(`CREATE TABLE surveys (standing_likenesses bigint[], build_likenesses bigint[], library_likenesses bigint[], image_likenesses bigint[]);
		INSERT INTO surveys VALUES ('{258, -1}', '{3}', NULL, '{4}');` + string(migration))
	require.NoError(t, err)
	var row string
	require.NoError(t, pool.QueryRow("SELECT json_build_array(standing_likenesses, build_likenesses, library_likenesses, image_likenesses) FROM surveys").Scan(&row))
	assert.JSONEq(t, `["\\x0000000000000102ffffffffffffffff", "\\x0000000000000003", null, "\\x0000000000000004"]`, row)
}
