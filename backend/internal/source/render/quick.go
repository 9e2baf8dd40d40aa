package render

import (
	"errors"
	"maps"
	"reflect"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"github.com/mitchellh/copystructure"
	"helm.sh/helm/v4/pkg/chart/common"
)

// ownFuncs are steadyFuncs, and quick forms of the functions that can take most of a chart's time.
var ownFuncs = sync.OnceValue(func() template.FuncMap {
	usual, own := sprig.TxtFuncMap(), maps.Clone(steadyFuncs)
	// An RSA key takes a thousand times as long to make, and nothing here is deployed.
	newKey := func(string) string { return usual["genPrivateKey"].(func(string) string)("ecdsa") }
	own["genPrivateKey"], own["deepCopy"], own["mustDeepCopy"] = newKey, deepCopy, deepCopy
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		withKey := reflect.ValueOf(usual[name+"WithKey"])
		own[name] = reflect.MakeFunc(reflect.TypeOf(usual[name]), func(args []reflect.Value) []reflect.Value {
			return withKey.Call(append(args, reflect.ValueOf(newKey(""))))
		}).Interface()
	}
	return own
})

// deepCopy shares the bytes of a chart's files, which no template can change. Sprig's would walk them one by one.
func deepCopy(value any) (any, error) {
	switch value := value.(type) {
	case nil:
		return nil, errors.New("there is no value to copy")
	case string, bool, int, int64, float64:
		return value, nil
	case common.Values:
		return copyDictionary(value)
	case map[string]any:
		return copyDictionary(value)
	}
	files := reflect.ValueOf(value)
	if !files.Type().AssignableTo(reflect.TypeFor[map[string][]byte]()) {
		return copystructure.Copy(value)
	}
	copied := reflect.MakeMap(files.Type()) // Helm keeps that type to itself.
	for name, data := range files.Seq2() {
		copied.SetMapIndex(name, data)
	}
	return copied.Interface(), nil
}

func copyDictionary[D ~map[string]any](dictionary D) (copied D, err error) {
	copied = maps.Clone(dictionary)
	for key, value := range dictionary {
		if value == nil {
			continue
		}
		if copied[key], err = deepCopy(value); err != nil {
			return nil, err
		}
	}
	return copied, nil
}
