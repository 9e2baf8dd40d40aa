package store

import (
	"context"
	"time"

	"github.com/google/uuid"

	"headway/backend/internal/service/roster"
)

// CreateSession signs a person in with this as their default organization, and returns the cookie's secret.
func (o Org) CreateSession(ctx context.Context, userID uuid.UUID, expires time.Time) (string, error) {
	secret, hash := NewToken(SessionToken)
	err := o.db(ctx).Exec("INSERT INTO sessions (org_id, user_id, token_hash, expires_at) VALUES (?, ?, ?, ?)", o.ID, userID, hash, expires).Error
	return secret, explain(err, "session")
}

// SessionMember is one membership of a signed-in person.
type SessionMember struct {
	roster.Member
	// IsDefault marks the organization that a request means if it names none.
	IsDefault bool
}

// MembershipsBySession lists those of who is signed in: the default one first, and then the oldest.
// A session that has ended has none.
func (s *Store) MembershipsBySession(ctx context.Context, secret string, now time.Time) (members []SessionMember, err error) {
	err = s.db(ctx).Table("(?) m", selectMembers(s.db(ctx))).Select("m.*, m.org_id = s.org_id AS is_default").
		Joins("JOIN sessions s USING (user_id)").Order("is_default DESC, m.created_at, m.org_id").
		Find(&members, "s.token_hash = ? AND s.expires_at > ?", HashToken(secret), now).Error
	return members, explain(err, "session")
}

// MoveSession makes this organization a session's default, if its user is a member.
func (o Org) MoveSession(ctx context.Context, secret string) error {
	return affected(o.db(ctx).Exec(`
		UPDATE sessions s SET org_id = m.org_id FROM memberships m
		WHERE s.token_hash = ? AND m.user_id = s.user_id AND m.org_id = ?`, HashToken(secret), o.ID), "organization")
}

// DeleteSession signs out.
func (s *Store) DeleteSession(ctx context.Context, secret string) error {
	return explain(s.db(ctx).Exec("DELETE FROM sessions WHERE token_hash = ?", HashToken(secret)).Error, "session")
}
