package tracker

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"headway/backend/internal/judge/markup"
	"headway/backend/internal/service/integration"
)

// JiraLimit is the most characters in a description or a comment.
const JiraLimit = 32_767

// jira serves both editions. They differ in their text format, their search and their epics.
type jira struct {
	rest
	format format
	cloud  bool
	site   string
}

func newJiraCloud(client *http.Client, account Account) Tracker {
	return &jira{rest: jiraREST(client, account, "/rest/api/3"), format: nodes(JiraLimit), cloud: true, site: account.URL}
}

func newJiraDataCenter(client *http.Client, account Account) Tracker {
	return &jira{rest: jiraREST(client, account, "/rest/api/2"), format: lines(JiraLimit, markup.Wiki), site: account.URL}
}

func jiraREST(client *http.Client, account Account, api string) rest {
	scheme, credential := "Bearer ", account.Secret
	if account.User != "" {
		scheme, credential = "Basic ", base64.StdEncoding.EncodeToString([]byte(account.User+":"+account.Secret))
	}
	return rest{
		client: client, name: "Jira", base: account.URL + api, secrets: []string{account.Secret, credential},
		header: http.Header{"Authorization": {scheme + credential}, "Accept": {"application/json"}},
	}
}

type jiraStatus struct {
	Name     string
	Category struct{ Key string } `json:"statusCategory"`
}

type jiraIssue struct {
	ID, Key string
	Fields  struct {
		Summary, DueDate string
		Description      any
		Status           jiraStatus
	}
	EditMeta struct{ Fields map[string]any }
}

func (j *jira) ref(issue jiraIssue) Ref {
	return Ref{ID: issue.ID, Key: issue.Key, URL: j.site + "/browse/" + issue.Key}
}

// signedIn fails where other calls would answer as to an anonymous caller. Behind the gateway
// that scoped tokens use, it also learns the site that people open.
func (j *jira) signedIn(ctx context.Context) error {
	if err := j.get(ctx, "/myself", &struct{}{}); err != nil || !strings.Contains(j.site, "/ex/jira/") {
		return err
	}
	var info struct{ BaseURL string }
	if err := j.get(ctx, "/serverInfo", &info); err != nil {
		return err
	}
	j.site = info.BaseURL
	return nil
}

func (j *jira) Check(ctx context.Context, to integration.Destination) error {
	issueType, screen, err := j.createScreen(ctx, to)
	if err != nil {
		return err
	}
	_, err = j.newIssue(issueType, screen, to, Draft{})
	if err = cmp.Or(checkOtherFields(screen, to), err); err != nil || to.Parent == "" {
		return err
	}
	if err := j.get(ctx, "/issue/"+url.PathEscape(to.Parent)+"?fields=summary", &struct{}{}); err != nil {
		return fmt.Errorf("epic %s: %w", to.Parent, err)
	}
	return nil
}

func (j *jira) Create(ctx context.Context, to integration.Destination, draft Draft) (Ref, error) {
	issueType, screen, err := j.createScreen(ctx, to)
	if err != nil {
		return Ref{}, err
	}
	values, err := j.newIssue(issueType, screen, to, draft)
	if err != nil {
		return Ref{}, err
	}
	var created jiraIssue
	err = j.call(ctx, http.MethodPost, "/issue", fields{"fields": values}, &created)
	return j.ref(created), err
}

// Find looks in every project, in case the ticket has been moved already.
func (j *jira) Find(ctx context.Context, _ integration.Destination, marker string, _ time.Time) (Ref, error) {
	if err := j.signedIn(ctx); err != nil {
		return Ref{}, err
	}
	search := "/search"
	if j.cloud {
		search = "/search/jql"
	}
	var found struct{ Issues []jiraIssue }
	query := fields{"jql": fmt.Sprintf("labels = %q ORDER BY created ASC", marker), "fields": []string{"summary"}, "maxResults": 1}
	if err := j.call(ctx, http.MethodPost, search, query, &found); err != nil {
		return Ref{}, err
	}
	if len(found.Issues) == 0 {
		return Ref{}, ErrMissing
	}
	return j.ref(found.Issues[0]), nil
}

func (j *jira) Get(ctx context.Context, to integration.Destination, id string) (*Issue, error) {
	if err := j.signedIn(ctx); err != nil {
		return nil, err
	}
	var found jiraIssue
	if err := j.get(ctx, "/issue/"+url.PathEscape(id)+"?fields=summary,description,duedate,status&expand=editmeta", &found); err != nil {
		return nil, j.missingIf(ctx, err, "/project/"+url.PathEscape(to.Project))
	}
	return &Issue{
		Ref: j.ref(found), Title: found.Fields.Summary, Due: found.Fields.DueDate, Open: found.Fields.Status.Category.Key != "done",
		description: found.Fields.Description, takesDue: found.EditMeta.Fields["duedate"] != nil,
	}, nil
}

func issuePath(issue *Issue) string { return "/issue/" + url.PathEscape(issue.ID) }

func (j *jira) Update(ctx context.Context, issue *Issue, draft Draft) error {
	return update(j.format, fieldNames{"summary", "description", "duedate"}, issue, draft, func(changes fields) error {
		return j.call(ctx, http.MethodPut, issuePath(issue), fields{"fields": changes}, nil)
	})
}

func (j *jira) Comment(ctx context.Context, issue *Issue, marker string, text markup.Document) error {
	comments := issuePath(issue) + "/comment"
	return j.commentOnce(ctx, comments, counted[comment](ctx, j, comments), j.format, marker, text)
}

// counted yields the items of a list that is paged by offset. The editions name the list differently.
func counted[T any](ctx context.Context, j *jira, path string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for start := 0; ; {
			var page struct {
				Total                                int
				Values, IssueTypes, Fields, Comments []T
			}
			if err := j.get(ctx, fmt.Sprintf("%s?startAt=%d&maxResults=100", path, start), &page); err != nil {
				yield(*new(T), err)
				return
			}
			items := slices.Concat(page.Values, page.IssueTypes, page.Fields, page.Comments)
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if start += len(items); start >= page.Total || len(items) == 0 {
				return
			}
		}
	}
}
