package api_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"headway/agent/inventory"
	"headway/backend/imagetest"
)

func TestTheFleetSaysWhoStillHasALibrary(t *testing.T) {
	y := newYard(t)
	for name, version := range map[string]string{"old": "6.13.4", "new": "7.2.0"} {
		image := inventory.ImageRef{Name: "acme.test/billing:" + name}
		y.Admin.Put("/sboms?image="+url.QueryEscape(image.Name), imagetest.CycloneDX("pkg:maven/io.fabric8/kubernetes-client@"+version)).Status(200)
		y.run(y.add(name, nil), "linux/amd64", image)
	}
	asked := func(path, fields string) string { return gjson.Get(y.Admin.Get(path).Status(200).Body, fields).Raw }

	assert.Equal(t, `[["fabric8","7",1],["fabric8","6",1]]`, asked("/libraries", "items.#.[library,line,clusters]"))
	assert.Equal(t, `[["old","billing-old","6.13.4","1.30",true]]`,
		asked("/libraries/uses?library=fabric8&version=6&target=1.33", "items.#.[clusterName,name,version,madeFor,mayFail]"))
	assert.Equal(t, `[false,false]`, asked("/libraries/uses", "items.#.mayFail"))
	assert.Equal(t, `["client"]`, asked("/clusters/new/components?target=1.33", "items.#.basis"))
	for query, total := range map[string]string{"": "2", "version=v7.2": "1", "version=6.1": "0", "q=old": "1", "q=old&version=7": "0", "library=helm": "0"} {
		assert.Equal(t, total, asked("/libraries/uses?"+query, "total"), query)
	}
	y.Admin.Get("/libraries/uses?library=fabric9").Status(404)
	assert.Equal(t, `[]`, gjson.Get(y.OtherOrg().Admin.Get("/libraries/uses").Status(200).Body, "items").Raw)
}
