package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"headway/agent/collect"
	"headway/agent/inventory"
	"headway/backend/internal/judge/catalog"
	"headway/backend/internal/judge/survey"
	"headway/backend/internal/source/fetch"
	"headway/backend/internal/source/image"
	"headway/backend/internal/source/sbom"
)

// imageWidth is how many images are read at once, in all contexts together.
const imageWidth = 4

// imageSource is what a scan learns of images. Contexts share it, so each image is read once.
type imageSource struct {
	fromRegistries bool
	sbomFiles      []string

	given  []inventory.Image
	reader *image.Reader
	slots  chan struct{}

	mutex    sync.Mutex
	readings map[string]func() inventory.Image
	// unused holds the given SBOMs that no image has matched yet.
	unused   []*inventory.Image
	failures []string
}

func (s *imageSource) addFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&s.fromRegistries, "images", false, "also read client libraries from the images of components and clients, with your Docker credentials")
	flags.StringArrayVar(&s.sbomFiles, "sbom", nil, "CycloneDX or SPDX file of an image, as `[IMAGE=]FILE`; may be repeated")
}

// open reads the SBOM files, and prepares the cache.
func (s *imageSource) open(known *catalog.Catalog) error {
	s.given = make([]inventory.Image, len(s.sbomFiles))
	for i, argument := range s.sbomFiles {
		given, err := readSBOM(argument, known.Packages())
		if err != nil {
			return fmt.Errorf("--sbom %s: %w", argument, err)
		}
		s.given[i], s.unused = given, append(s.unused, &s.given[i])
	}
	if !s.fromRegistries {
		return nil
	}
	root, err := os.UserCacheDir()
	var folder image.Folder
	if err == nil {
		folder, err = image.OpenFolder(filepath.Join(root, "headway", "images"))
	}
	if err != nil {
		return fmt.Errorf("--images needs a cache folder, which XDG_CACHE_HOME can name: %w", err)
	}
	s.reader = &image.Reader{Wanted: known.Packages(), Keychain: authn.DefaultKeychain, Transport: fetch.Transport(), Cache: folder, Scratch: string(folder)}
	s.slots, s.readings = make(chan struct{}, imageWidth), map[string]func() inventory.Image{}
	return nil
}

// splitSBOM reads an argument of the form [IMAGE=]FILE.
func splitSBOM(argument string) (name, path string) {
	if name, path, found := strings.Cut(argument, "="); found {
		return name, path
	}
	return "", argument
}

func readSBOM(argument string, wanted []inventory.Package) (inventory.Image, error) {
	name, path := splitSBOM(argument)
	file, err := os.Open(path)
	if err != nil {
		return inventory.Image{}, err
	}
	defer file.Close()
	document, err := sbom.Parse(file, wanted)
	if err != nil {
		return inventory.Image{}, err
	}
	return image.Described(name, document)
}

// addTo gives the input what is known of its images. It asks registries only for those that no SBOM settles.
func (s *imageSource) addTo(ctx context.Context, in *input, progress *progress) error {
	if s.reader == nil && len(s.given) == 0 {
		return nil
	}
	known := inventory.IndexImages(s.given, in.Inventory.Images)
	refs := slices.DeleteFunc(survey.Of(in.Catalog, in.Inventory, in.Provider).Images(), func(ref inventory.ImageRef) bool {
		found := known.Of(ref)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.unused = slices.DeleteFunc(s.unused, func(given *inventory.Image) bool { return given == found })
		return s.reader == nil || found.Conclusive()
	})
	collect.PaceGC()
	read := make([]inventory.Image, len(refs))
	var images, bytes atomic.Int64
	show := func(more int64) {
		progress.of(fmt.Sprintf("Reading images (%d MiB)", bytes.Add(more)>>20))(int(images.Load()), len(refs))
	}
	var readers errgroup.Group
	readers.SetLimit(imageWidth)
	for i, ref := range refs {
		readers.Go(func() error {
			read[i] = s.read(ctx, ref, show)
			read[i].Name = ref.Name
			images.Add(1)
			show(0)
			return context.Cause(ctx)
		})
	}
	err := readers.Wait()
	in.Images = slices.Concat(read, s.given)
	return err
}

func (s *imageSource) read(ctx context.Context, ref inventory.ImageRef, arrived func(bytes int64)) inventory.Image {
	key := fmt.Sprint(ref.Pinned(), ref.Platforms)
	s.mutex.Lock()
	reading := s.readings[key]
	if reading == nil {
		reading = sync.OnceValue(func() inventory.Image { return s.readAnew(ctx, ref, arrived) })
		s.readings[key] = reading
	}
	s.mutex.Unlock()
	return reading()
}

func (s *imageSource) readAnew(ctx context.Context, ref inventory.ImageRef, arrived func(bytes int64)) inventory.Image {
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	var before int64
	result := s.reader.Read(ctx, ref, func(done, _ int64) {
		arrived(done - before)
		before = done
	})
	if failure := result.Failure; failure != nil {
		hint := ""
		if failure.Reason == inventory.ReasonForbidden {
			hint = " Sign in with docker login, or give its SBOM with --sbom."
		}
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.failures = append(s.failures, fmt.Sprintf("Image %s vouches for nothing: %s.%s", ref.Name, failure.Message, hint))
	}
	return result.Image
}

// noteTrouble says what was asked for and came to nothing.
func (s *imageSource) noteTrouble(cmd *cobra.Command) {
	for _, failure := range slices.Compact(slices.Sorted(slices.Values(s.failures))) {
		note(cmd, failure)
	}
	for i := range s.given {
		if given := &s.given[i]; !given.Conclusive() {
			note(cmd, inconclusiveSBOM(given.Name))
		} else if slices.Contains(s.unused, given) {
			note(cmd, fmt.Sprintf("The SBOM of %s was not used: no component or client runs that image.", given.Pinned()))
		}
	}
}

func inconclusiveSBOM(name string) string {
	return fmt.Sprintf("The SBOM of %s vouches for nothing: it shows no client library, or one without its version.", name)
}
