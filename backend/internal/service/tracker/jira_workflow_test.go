package tracker

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestARouteThatNamesASharedStatusGetsTheRightTransition(t *testing.T) {
	done := jiraStatus{Name: "Done"}
	wontDo, resolve, finish := jiraTransition{Name: "Won't Do", To: done}, jiraTransition{Name: "Resolve", To: done}, jiraTransition{Name: "Done", To: done}
	assert.Equal(t, finish, bestTransition([]jiraTransition{wontDo, resolve, finish}, Completed, "done"))
	assert.Equal(t, resolve, bestTransition([]jiraTransition{wontDo, resolve}, Completed, "done"))
	assert.Equal(t, wontDo, bestTransition([]jiraTransition{resolve, wontDo}, NotPlanned, "done"))
}
