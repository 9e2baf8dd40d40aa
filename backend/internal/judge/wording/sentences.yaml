# Every sentence of a finding or a gap. A key is a code, then the names of its facts in the order
# that the rule gives them. {name} is a fact, and some take a style:
#
#   {n:pod}           a number with its noun: "1 pod", "2 pods"
#   {minors:and}      minors, joined by that word
#   {window:outside}  the minors that a window leaves out: "after Kubernetes 1.25"
#   {window:inside}   those that it holds: "from Kubernetes 1.33"
#   {time:date}       the day alone

quote text: "{text}"

# Headlines. Each says what is wrong.

version-fate version kind fate: "{version} {kind} {fate}"
both-fates end start: "{end}, and {start}"
not-yet-served minor: is not served before {minor}
switched-off: is switched off in this cluster
removal-planned minor: is planned for removal in {minor}
was-removed minor: was removed in {minor}
is-removed minor: is removed in {minor}
only-deprecated minor: is deprecated from {minor}, with no removal planned
not-in-file-crd: is not a version of the CRD in these files
not-served-by-crd: is not served by its CRD
dropped-by-addon addon release: is not served by {addon} {release} and later
deprecated-by-crd: is deprecated by its CRD
kind-lost kind window: "{kind} is not served {window:outside}"
addon-retired addon: "{addon} is retired"
addon-fails addon release window: "{addon} {release} does not work {window:outside}"
addon-fails-unlisted addon release window: "{addon} {release} does not work {window:outside}, and the catalog has no tested range for it"
addon-too-old addon release oldest end: "{addon} {release} is too old for Kubernetes after {end}, where even the range of {oldest} ends"
addon-unsupported addon release window: "{addon} {release} is not supported {window:outside}"
addon-untested addon release window: "{addon} {release} is not tested {window:outside}"
addon-known-failure addon release window: "{addon} {release} is known to fail {window:inside}"
and-out-of-range failure window: "{failure}, and is outside its range {window:outside}"
addon-ended addon release day: "{addon} {release} reached its end of life on {day:date}"
chart-refuses chart version constraint: Chart {chart} {version} refuses to install unless Kubernetes is {constraint}
webhook-without-replica name: Webhook {name} fails closed and has no replica
webhook-with-one-replica name: Webhook {name} fails closed and has only one replica
webhooks-without-replica n service: "{n:webhook} fail closed, and their Service {service} has no replica"
webhooks-with-one-replica n service: "{n:webhook} fail closed on the one replica of {service}"
webhook name: Webhook {name}
policy name: Admission policy {name}
stops-guarding hook resources window: "{hook} does not guard {resources} {window:outside}"
guards-no-lasting-version hook resource: "{hook} matches {resource} through no version that stays"
aggregated-api-down group version: The aggregated API {group}/{version} does not answer
budget-never-evicts: The PodDisruptionBudget can never allow an eviction
pool name: Pool {name}
system-unbuilt system release minor: "{system} {release} has no build for Kubernetes after {minor}"
not-upgradeable kind name: "{kind} {name} says that OpenShift is not upgradeable"
awaits-admin: OpenShift waits for an administrator's acknowledgement
operator-limit name release: Operator {name} allows no OpenShift after {release}
operator-limit-invalid name: Operator {name} has an olm.maxOpenShiftVersion that OLM refuses
proxy minor: kube-proxy {minor}
would-be-skewed who minors minor newest: "{who} would be {minors:minor} behind at {minor}, or too new before {newest}"
is-behind who minors: "{who} is {minors:minor} behind the control plane, which is too far"
left-behind program minor: "A {program} still runs {minor}, so the control plane has not finished its last move"
is-ahead who: "{who} is newer than the control plane"
mixed-kubelets who oldest newest: "{who} mixes kubelet {oldest} and {newest}, and no control plane works with both"
still-stored kind version: "{kind} objects may still be stored as {version}, so their CRD cannot drop it"
leftover-will-break version: A field manager left at {version} breaks server-side apply once the CRD drops that version
leftover-breaks version: A field manager left at {version}, which the CRD has dropped, breaks server-side apply

# Evidence. A waiver that says "fixed" keeps a hash of these words, and lapses when they change.

manifest-says version: "The manifest says apiVersion: {version}."
object-exists: The object exists.
source-lists source version: "{source} lists it as {version}."
revision-holds revision status release version: Revision {revision} ({status}) of {release} holds it as {version}.
revision-holds-hook revision status release hook version: Revision {revision} ({status}) of {release} holds this {hook} hook as {version}.
annotation-holds version: Its last-applied annotation is a manifest of {version}.
annotation-agrees: The last-applied annotation agrees.
manager-wrote manager what version: Field manager {manager} wrote {what} through {version}.
manager-wrote-on manager what version time: Field manager {manager} wrote {what} through {version} on {time:date}.
whole-object: it
subresource name: its {name}
file-is-output: The file is a server's output, so its own apiVersion is only the served one.
audit-shows record calls verbs user agent last: "{record} has {calls:call} ({verbs}) by {user} with user agent {agent}, the last on {last}."
audit-log: The audit log
openshift-record: OpenShift's record of requests
condition-false type reason: Its condition {type} is False, with the reason {reason}.
limit-declared release: Its properties set olm.maxOpenShiftVersion to {release}.
limit-unreadable: Its properties do not set olm.maxOpenShiftVersion once, to a release such as 4.21.
runs-as-account kind name: "{kind} {name} runs as that service account."
counted-on access version resource day: The API server counted {access} requests for {version} {resource}, the last on {day:date}.
counted-between access version resource from to: The API server counted {access} requests for {version} {resource}, the last between {from:date} and {to:date}.
revision-constrains revision constraint: Revision {revision} is of a chart with kubeVersion {constraint}.
chart-constrains constraint: "The chart says kubeVersion: {constraint}."
service-has service n: Its failurePolicy is Fail, and Service {service} has {n:ready endpoint}.
workloads-ask service n: Its failurePolicy is Fail, and the workloads behind Service {service} ask for {n:replica}.
rules-match resources: Its rules match {resources}, and no other version of that.
rules-miss versions resource lasting: Its rules match {versions} of {resource}, and not {lasting}.
max-unavailable limit: It has maxUnavailable {limit}.
min-available limit: It has minAvailable {limit}.
min-available-of limit pods: It has minAvailable {limit} and covers {pods:pod}.
no-budget-limit: It sets neither minAvailable nor maxUnavailable, which allows no disruption.
pods-unscalable: Its limit needs the number of pods that are expected, and they belong to nothing that can be scaled.
budgets-overlap kind name budgets: "The pods of {kind} {name} are under more than one budget: {budgets}."
kubelets-report minors: Its nodes report kubelet {minors:and}.
runs-image image: It runs {image}.
partly-upgraded minor: The control plane runs {minor}, so an upgrade is only partly done.
node-image-declared kind name type: "{kind} {name} names the image type {type}."
node-reports node software some all: Node {node} reports {software}. That concerns {some} of the pool's {all:node}.
stored-versions stored storage: Its status.storedVersions lists {stored}, and its storage version is {storage}.
managed-fields-hold entries: Its managedFields hold {entries}.
no-csi-driver driver: No CSIDriver {driver} was seen.
trait/annotation value: It has the annotation {value}.
trait/label value: It has the label {value}.
trait/field value: It sets {value}.
trait/taint value: It has the taint {value}.
trait/podAnnotation value: It gives its pods the annotation {value}.
trait/podLabel value: It gives its pods the label {value}.
trait/selector value: It requires nodes with the label {value}.
trait/toleration value: It tolerates the taint {value}.
trait/volume value: It has a volume of type {value}.
trait/csi value: It has a volume of the CSI driver {value}.
trait/provisioner value: It names the provisioner {value}.
trait/kind value: It is a {value}.
trait/group value: Its API group is {value}.
trait/name value: Its name matches {value}.
trait/in value: Its namespace matches {value}.
trait/image value: It runs the image {value}.
trait/backs value: "Kubernetes calls it: {value}."
trait/right value: RBAC allows it to {value}.
trait/podSecurity value: Its namespace enforces the Pod Security checks of {value}.
trait/intercepts value: It is called for {value}.
trait/names value: Its rules name {value}.
trait/webhook value: "The webhook is marked: {value}."
trait/os value: The system matches {value}.
trait/runtime value: The runtime matches {value}.
trait/kernel value: The kernel is {value}.
trait/kubelet value: The kubelet is {value}.
trait/nodeLabel value: The node has the label {value}.
trait/cloud value: The node runs on {value}.
trait/provider value: The provider is {value}.
trait/controlPlane value: The control plane is {value}.
trait/server value: The API server is {value}.
trait/etcd value: A member of etcd is {value}.
trait/addOn value: The cluster has {value}.
trait/api value: The cluster serves {value}.
trait/setting value: "Among the settings is: {value}."
trait/flags value: The API server's flags are {value}.
trait/crd value: The cluster defines {value}.
holds-webhook name: It holds the webhook {name}.
pool-has-node name: The pool has the node {name}.

# Reasons: why evidence is believed or doubted. Programs read these codes as reasonCode, so keep them.

manifest-is-sent: A manifest is sent as it is written.
kind-not-served: No version of its kind is served outside that range, so it stops having any effect and can no longer be read or deleted.
next-sync: That is what its source holds, and so what the next sync sends.
stored-release: The next helm upgrade starts from this revision, and fails if it holds a version that is not served, even with a fixed chart.
hook-runs-again: Helm sends the hook again each time that it runs.
hook-runs-once: The hook only runs on a fresh install or a test, so upgrades do not send it.
adopted: A GitOps tool has since adopted the object, so this release is probably no longer upgraded.
newest-write: That is this writer's newest trace on the object, so its next write uses the same version.
last-applied: No field manager accounts for the object, and the next apply sends the same manifest.
same-second: It wrote through another version in the same second, and the order is not recorded.
fields-taken-over manager version: "{manager} has since applied all that this writer had declared, through {version}, so it has probably taken over."
object-taken-over manager version: "{manager} has since applied a whole manifest through {version}, so it has probably taken over."
edited-by-hand: Such an edit goes to whichever version the server offers at the time, or was made once.
write-not-served: "The server no longer serves that version, so this is a leftover: the writer has stopped, or is failing already."
no-longer-listed source: "{source} no longer lists the object."
release-unread: Its release could not be read, and Helm leaves this trace in place when an upgrade changes only the apiVersion.
no-release: No release in the cluster holds the object, so helm upgrade does not send it, unless Helm keeps its releases elsewhere. A fresh install of the chart may.
recent-call: It called within the last 7 days, and has not been seen on another version since.
follows-discovery: This is the version that discovery offers first, so the caller probably follows discovery and will adapt.
lists-every-version: It lists every version that discovery offers, so it will leave this one out once that has gone.
lists-several-versions: "It lists several resources at more than one version: it may follow discovery, or have just been rolled back."
caller-updated version: It has since called {version}, so it has probably been updated.
provider-caller: The provider runs this caller, and updates it with the cluster or with its managed add-on.
call-not-served: "The server no longer serves that version: the caller has stopped, or is failing already."
delivery-tool: This tool sends what its sources hold, and those are judged by themselves.
caller-gone: It has not called for more than 7 days, and no workload runs as its service account.
rare-caller: It has not called for more than 7 days, but may be a job that runs less often.
provider-holds provider: "{provider} may itself hold the upgrade back for such calls, even harmless ones."
recent-count: "The call was within the last 7 days, and asked for this version by name: discovery offers another."
addon-caller addon: The caller may be {addon} itself, which moves on when it is upgraded.
judged-by-traces: Writes, and the gets that come with them, are judged by the traces that they leave on objects.
old-count: No call has been counted for more than 7 days.
quiet-since: The calls may be more than 7 days old, and none has been seen since.
maybe-sweep: Other old versions were listed as often, so this may be a client that lists whatever discovery offers, and that will adapt.
undated-count: One reading cannot tell whether the last was minutes ago, or more than 7 days.
no-more-releases: It keeps running, but no release will follow.
provider-upgrades: The provider upgrades it along with the cluster.
scaled-to-zero: It is scaled to zero, so it may no longer be in use.
hard-limit: Outside that hard limit it does not work at all.
older-than-catalog: The catalog has no range for so old a release, and it is not taken to reach further than the oldest that is listed.
supported-range: Its makers do not support this release on any other version.
tested-range: Its makers test it only within that range. It may well work outside it.
known-failure summary: "{summary}"
fixed-in release: Release {release} fixes that.
source-dated day: The catalog read its makers' word as of {day:date}.
no-more-fixes: It keeps running, but its makers no longer fix it.
release-constrained: Helm checks that on every upgrade, so the release cannot be changed outside it. Its objects keep running.
chart-constrained: Helm refuses to install or upgrade it on any other version.
requests-refused: Every request that it matches is refused.
refused-during-drain: While that replica's node is drained, every request that it matches is refused.
discovery-fails: Discovery fails for it. That stops namespaces from being deleted, and trips tools that list every API.
webhook-skipped: A webhook is only called for requests that a served version of its rules can express, so it stops guarding them without an error.
policy-skipped: It stops guarding them without an error, if a binding puts it to use.
twin-webhook: Another webhook of the same service matches the other versions, so the requests are probably still guarded.
drain-stalls: A drain waits on its pods even when all of them are healthy, so the node roll stalls.
only-daemon-pods: It covers only a DaemonSet's pods, which a drain leaves alone.
fails-at-start: The API server accepts it on every version, so it only shows when a pod starts.
stops-working: Its source says that this stops working, and the facts match.
move-fails: Its source says that the move itself fails, and the facts match.
regression: Only some patches have this fault. Give the target with its patch to judge exactly that one.
regression-lived-with running: The cluster runs {running}, which has this fault already.
manifest-refused: A manifest has to be able to create its object.
cannot-recreate: The object keeps working, but cannot be created again as it is.
silently-ignored: Nothing is refused, so the change in behaviour is easy to miss.
maybe-unaffected: It may well be unaffected.
field-deprecated: It still works, and a removal is planned.
nodes-must-drain: Every node has to be drained or replaced during an upgrade.
no-change-needed: It needs no change for this move.
distribution-unknown provider: That holds for {provider}, and this cluster's distribution is not known.
drivers-unread: The cluster's CSI drivers were not read, so it may have this one.
class-maybe-unused: "The class may be unused: its volumes are judged by themselves."
job-maybe-done: A Job may have finished, and then starts no more pods.
skew-policy component oldest minors: A {component} of {oldest} may trail the API server by {minors} minors, and none may be newer than it.
control-plane-skew: No part of the control plane may trail an API server by more than one minor.
maybe-installed: Whether it is installed is known only when the files are applied.
off-by-default: A variable's default switches it off, and defaults are not everyone's values.
nodes-must-follow: The nodes have to reach the target too, and cannot as they are.
nodes-take-new-image: Nodes move by taking a new image, so this only matters where its release is pinned.
openshift-refuses: OpenShift refuses a minor upgrade until that changes. Patch updates go ahead.
nodes-past-change: The nodes already run a kubelet that is past the change, so they work, without support.
provider-replaces provider: "{provider} normally brings newer software when it upgrades nodes, unless their image is pinned."
only-os-seen: Only the OS image is seen, and the nodes may have been set up otherwise.
crd-update-refused: The API server refuses an update of the CRD that leaves out a version in that list.
addon-leaves-out addon release: "{addon} {release} leaves it out."
apply-converts: Server-side apply converts the object to each manager's version, and fails with a 500 on one that the CRD does not list.

# Steps of a remedy. They are also read after the upgrade, so they do not take it to lie ahead.

change-to version: Change it to {version}.
change-twice version removed: Change it to {version} now, and again before that is removed in {removed}.
change-between version introduced removed: Change it to {version} once the cluster runs {introduced}, and before it moves to {removed}.
change-during version minor: "Change it to {version} as the cluster moves to {minor}: no minor serves both."
change-with-addon version addon release: Change it to {version} once {addon} serves that, and before it moves to {release}.
fields-may-differ: Fields may differ. Then look again, for field managers that are left at the old version.
take-out: It has no replacement, so take it out.
take-out-for-rollback kind running target: No version of {kind} is served on every minor from {running} back to {target}, so take it out before going back.
ask-makers: "Its CRD serves no version to move to: see what its makers offer instead."
apply-later minor: Apply it after the upgrade to {minor}, the first version that serves it.
apply-sooner version: To apply it sooner, change it to {version}.
change-again minor: It has to change again before {minor} removes it.
delete-object: Delete it, and whatever relies on it.
edit-by-hand form: This {form} has to be edited by hand.
needs-schema: It needs a structural schema first.
needs-side-effects: Each webhook has to declare sideEffects as None or NoneOnDryRun first.
its-template: its template
in-chart chart template: "It comes from chart {chart}: take a release of the chart that has this change, or edit {template}."
in-client client: "That is a change to {client}: take a release that has it, or update its code."
in-script program: Look for a script that runs {program} with this version.
in-repository path source: Do that in {path}, and let {source} sync.
in-manifests-too: Take it out of the manifests that send it too, or it comes back.
in-kubectl-manifest: Do that in the manifest that kubectl is given, and apply it.
in-manifest writer: Do that in the manifest that {writer} sends, and apply it.
in-tool-input program: Do that in the chart, manifest or script that {program} is given.
take-changed-chart chart template: Take a release of chart {chart} that has this change, or edit {template}, then upgrade the release.
take-chart-without chart template: Take a release of chart {chart} without it, or edit {template}, then upgrade the release.
repair-release: Helm refuses to upgrade until the stored release is repaired, so do that first.
forget-release: "If nobody runs Helm on this release any more, delete its stored revisions. Do not uninstall it: that deletes the objects."
clear-leftover writer: Check that {writer} has moved on or is gone. Then clear the trace, and this warning with it.
clear-trace: If it no longer writes this object, clear its trace.
stop-calling: The client has to stop calling it.
update-client client: Take a release of {client} that has this change, or update its code.
name-the-caller: "Counters do not say who calls: give Headway the audit log to have the caller named."
usually-nothing: "Usually nothing: the control plane makes such calls itself."
leave-to-provider: Leave it to the provider.
take-working-release addon: Take a release of {addon} that works on the target.
restart-sidecars namespaces addon: Restart the pods in {namespaces} that have this sidecar, so that {addon} injects its own release.
upgrade-addon addon release minors: Upgrade {addon} to {release}, which covers {minors:to}.
take-addon-back addon release minors: Take {addon} back to {release}, which covers {minors:to}.
or-take-maintained release maintained: Release {release} has reached its end of life. The first maintained one that would do is {maintained}.
follow-plan running: No release covers {running} as well, so follow the plan's steps.
check-release source target: Check at {source} that this release covers {target}.
too-early minor release: This release is meant for {minor} and later. Take {release} until the cluster is there.
carry-on minor release: This release is meant for {minor} and later. Carry on to there, or take {release} until then.
may-need-stops: Its upgrade guide may require stops at releases in between.
by-way-of stops: "Its makers require a stop at each of: {stops}."
upgrade-guide url: "Upgrade guide: {url}."
release-notes url: "Release notes: {url}."
take-maintained addon: Take a later release of {addon}.
ask-provider: The provider upgrades it along with the cluster. Check that the release it brings for the target has the fix.
take-providers-release: The provider ships it, but does not move it. Take the provider's release for the target.
no-later-release minor source: "The catalog knows no release for {minor} or later: see {source}."
no-release-covers: No release covers the target.
no-known-release addon newest window source: "The catalog knows no release of {addon} that covers the target: its newest, {newest}, is for {window}. See {source} for others."
move-release: Move the release to a version of the chart whose kubeVersion allows the target.
widen-constraint: Widen kubeVersion once the chart works on the target, or take a version of it that does.
restore-webhook: Restore the webhook's server, or delete the configuration if that is gone for good.
add-replica: Run two replicas on different nodes, with a PodDisruptionBudget.
restore-api: Restore its server, or delete the APIService if that is gone for good.
served-versions: the versions that the target serves
add-to-rules versions: Add {versions} to its rules, once the webhook's server can read that.
add-to-constraints versions: Add {versions} to its matchConstraints, once its expressions can read that.
allow-one: Set maxUnavailable to 1 or more.
allow-one-instead: Set maxUnavailable to 1 or more instead.
allow-one-or-scale: Set maxUnavailable to 1 or more instead, or add replicas.
set-whole-minimum: Set minAvailable to a whole number below the number of pods.
narrow-selectors: Narrow the selectors so that each pod is under one budget.
upgrade-on-the-way minor: "Upgrade it along the way: after the control plane's first step, and before that passes {minor}."
catch-up minor: Upgrade it to {minor}, which the control plane runs.
go-back-first: "Take it back ahead of each step: it may not be newer than the control plane."
store-newer-version: First have the CRD store a newer version, as a later release of it may. Then look again, for the commands that move the objects.
shorten-list: It has no objects, so only the list has to be shortened.
store-again: Have the server store every object again, and then shorten the list.
retarget-entries: Point the entries at a version that stays. That changes neither the object nor who owns its fields.

# Gaps. Programs read these codes as reasonCode too.

unread message: "{message}"
audit-without-reads message: "{message}, and the audit events hold no reads"
audit-ended message end: "{message}, and the audit events end on {end:date}"
audit-too-short message: "{message}, and the audit events cover less than a day"
audit-log-too-short: The audit log covers less than a day of the last week. A client that calls less often has not been seen.
audit-log-without-reads: The audit log holds no read of an API group, so a client that only reads has not been seen.
counters-too-young started: The API server started on {started}, so its request counters cover less than a day. A client that calls less often has not been seen.
caller-in-doubt evidence doubt: "{evidence} {doubt}"
section-missing section: The report has no {section} section.
no-release-known system minor: The catalog knows no release of {system} for Kubernetes after {minor}.
system-unknown image: The catalog does not know which versions of Kubernetes {image} supports.
agent-too-old: The agent is too old to report what tells components from applications, so only catalogued ones were found.
facts-unsent rules: "The catalog asks for facts that the program which read this does not know, so these rules are not checked: {rules}."
namespaces-unread rules: "The labels of a namespace could not be read, so these rules are not checked: {rules}."
in-namespace title namespace: "{title} in {namespace}"
component-library-faulty title library: "Nothing vouches for {title}: it has {library}, which may fail on the target."
chart-absent name: the chart {name} is neither in the catalog nor among the files.
chart-partly-known name addon: the chart {name} is not among the files, and installs other software than {addon}, which is all that the catalog knows of it.
chart-namesake addOn: Its repository is not known to be that of the makers of {addOn}, whose chart has the same name.
node-image-default pool system: the node pool {pool} names no image type, so it still has {system} if that was the default when it was made
object-undecided kind name: whether {kind} {name} is deployed is known only when the files are applied
chart-computed kind name: the chart of {kind} {name} is known only when it is applied
component-uncatalogued title: "Nothing vouches for {title}: the catalog does not know it."
component-fails title: "Nothing vouches for {title}: it is known to fail on the target."
component-release-unknown title: "Nothing vouches for {title}: neither its image tag, its chart nor a version label names a release."
component-version-open title: "Nothing vouches for {title}: the catalog cannot tell from the files which release is installed."
component-unlisted title day: "Nothing vouches for {title}: the catalog does not list that release, as of {day}."
component-out-of-range title window: "Nothing vouches for {title}: its makers' range is {window}."
component-client-old title minor: "Nothing vouches for {title}: its makers do not name the target, and its Kubernetes client was made for {minor}."
component-predates-target title: "Nothing vouches for {title}: its makers' range is open, but the release is older than the target."
component-no-range title: "Nothing vouches for {title}: the catalog has no Kubernetes range for that release."
has-cluster-rights: It has cluster-wide rights.
backs-webhook: It answers a webhook.
backs-api: It serves an aggregated API.
backs-csi: It is a CSI driver.
is-node-agent: It is a privileged node agent.
one-namespace namespace: Only namespace {namespace} was scanned. The verdict says nothing about the rest of the cluster. An operator that the catalog does not know is found only if you may list cluster roles, their bindings and webhooks.
render-fails source: "{source} fails to render, so its objects are judged by their field managers."
no-objects: No Kubernetes object was read.
server-output file: "{file} holds a server's output. Such objects are judged by their field managers and last-applied annotation, since their apiVersion is only the served one."
untraced-output kind: A server returned this {kind}, so its apiVersion is only the served one, and it has no field managers or last-applied annotation to judge it by.
release-not-stored release: "{release} may hold a version that goes away, but its record is not in the cluster."
release-of kind name: The Helm release of {kind} {name}
target-too-new date newest: The newest Kubernetes version that the catalog of {date} knows is {newest}.
target-too-old first back oldest: "Headway answers for targets from {first}: no more than {back} minors back, and none before {oldest}."
too-many-findings: The cluster has more findings than the server keeps for one, so some are left out.

# How to close a gap.

grant-right: Grant that right, or waive the gap.
restore-or-remove: Restore or remove what does not answer, then look again.
repair-it: Repair it, then look again.
render-it: Render it, and scan the output. For a chart's template, scan the chart's folder.
make-it-render: Repair it, give a chart its --values, or render it yourself and scan the output.
scan-what-is-applied: Scan what is applied instead, such as the output of `terraform show -json` for a plan, or the cluster.
export-a-day: Export at least a day of the log, with its reads.
name-image-type: Write down the type that the pool has now, or scan the output of `terraform show -json`, which holds it.
scan-its-output: Scan what they print, and leave them out with --exclude.
pin-version: Pin the chart to one version, or scan with --fetch.
pin-release: Pin it to one minor release.
fetch-it: Scan with --fetch to download it.
rendered-via via: That is as {via} renders it.
template-off: The chart's values switch this template off, but other values may switch it on.
template-maybe-used: A condition in the template decides whether it is used, and that could not be worked out.
or-audit-log: Or give Headway an audit log that covers the last day.
audit-log-names-caller: To have the caller named, give Headway an audit log that covers the last day.
run-agent: Run the agent, whose next reports date the calls, or give Headway an audit log that covers the last day.
look-again-after time: Look again after {time}, or give Headway an audit log that covers the last day.
run-once: Run it once on the newer version, or remove it. If that is done already, waive its finding as fixed.
await-next-calls: Look again after its next calls. If it lists whatever discovery offers, waive its finding.
update-agent: Update the agent, or waive the gap.
upgrade-agent: Upgrade the agent, and its role with it, or waive the gap.
finish-control-plane minor: Take it to {minor} first.
update-collector: Upgrade the agent, or for a scan Headway itself.
grant-namespaces: Scan with the right to list namespaces, or check those labels yourself and waive the gap.
check-distribution source: See {source} for what it supports.
take-system system release before minor: Take {system} to {release} while Kubernetes is on {before}, before it goes to {minor}.
take-image system release minor: Take {system} {release} or later for Kubernetes {minor}.
no-system-release system: The catalog knows no release of {system} for the target.
clear-condition: Do what the condition's message asks. "oc adm upgrade" shows it too.
acknowledge: Check what the condition's message names, and then set its key to "true" in the ConfigMap openshift-config/admin-acks.
update-operator name: Update {name} to a release that allows the target, which may need another channel, or remove it.
take-patch patch minor: Take {patch} or a later patch of {minor}.
take-openshift-patch: OpenShift numbers its patches itself, so look in its release notes for one that has the fix.
no-good-patch minor: No patch of {minor} is known to fix it.
take-vouched addon release: Take {addon} to {release}, which covers the target.
name-release: Run it from a tag that names its release, or give its workload the label app.kubernetes.io/version.
look-for-release url: "The catalog knows no release to take for the target. Its makers may have one: {url}."
remove-if-unused: It is scaled to zero, so remove it if it is no longer used.
vouch: Check that it works on the target, then vouch for it by waiving this gap.
regressed-in-fleet title minor cluster: "{title} regressed on Kubernetes {minor} in cluster {cluster}"
same-images-regressed cluster since summary: "The same images were healthy in {cluster} until it moved. From {since}: {summary}."
failure-seen-once: One cluster has seen this, so the cause may lie elsewhere. It blocks once a second cluster or a person confirms it.
failure-repeated cluster: They regressed in {cluster} too.
failure-confirmed person: "{person} has confirmed that the version is the cause."
take-other-images name minor: Take a release of {name} that works on {minor}. If the version was not the cause, dismiss the failure on the component's page.
regressed-in-move kind name minor: "{kind} {name} has regressed, and is unhealthy on Kubernetes {minor}"
unwell-since summary since: It {summary}, since {since}.
healthy-before-move: It was healthy before the cluster moved, with the same images.
mend-or-go-back: Read its events and logs, then mend it or roll the cluster back. If the move was not the cause, waive this, and the move goes on.
or-vouch: Or check that this release works on the target, then vouch for it by waiving this gap.
check-path: Check the path, or the command before the pipe. If nothing is expected, pass --allow-empty.
export-with-managers: Export it with --show-managed-fields, or scan the cluster. If the file is to be applied, remove its uid, resourceVersion and status.
scan-manifest: If Helm keeps it in SQL, pipe `helm get manifest` into `headway scan -`, and waive the gap if that is ready. If it is abandoned, clear the traces that the warnings name, and those objects' meta.helm.sh annotations.
update-catalog: Update Headway, or extend its catalog with --catalog.
fix-or-scan: Fix those that are listed, or run headway scan for all of them.

# The gaps that only scan, check or the service can know of, each with how to close it.

report-failed cause: "The last report failed: {cause}."
last-good-report time: The last good one came on {time}.
remove-cause: Remove that cause. The next good report ends this gap.
report-doubtful came dated: "The report that came on {came} is dated {dated}, so it may be out of date: it was delayed, or the agent's clock is behind."
check-clock: Check the clock of the agent's node. The next report settles it.
agent-silent time: The agent has not reported since {time}.
check-agent: Check that the agent runs, and read its log.
assessment-pending: What the cluster is judged by has changed, and it has not been assessed again yet.
look-again: Look again in a moment.
reports-getting-lost cause: "Reports may be getting lost: {cause}."
allow-writes: Let Headway's database take writes again.
calls-dropped kept what time: The cluster has more than the {kept} distinct calls that are kept, so some callers of {what} were dropped. The last of them called on {time:date}.
trim-audit-policy: Leave harmless callers out of the audit policy. Run headway scan with the audit log to see them all.
hub-silent hub: The hub {hub} deploys to this cluster, and is silent or cannot read its Applications.
restore-hub: Restore the hub's agent and its rights, or waive the gap.
hub-retired hub: The hub {hub} deployed to this cluster, and is archived or deleted. Its Applications count as they were last seen.
forget-hub cluster: "Let the hub or its successor report. If it deploys here no more, forget it: DELETE /api/v1/clusters/{cluster}/retired-hubs"
cluster-archived: The cluster is archived, so it takes no reports.
report-too-old age limit: The last report is {age} old, and --max-age is {limit}.
report-again: Have the cluster's agent report again.
no-kubeconfig: There is no kubeconfig, so only the audit log was read.
set-kubeconfig: Set KUBECONFIG, or pass --from to judge the log alone.
check-context: Check the context with kubectl, or remove it from the kubeconfig.
audit-log-ends time: The audit log ends on {time:date}, so it shows no recent caller.
export-newer-log: Export a newer log.
export-log-again: Export the log again, or waive the gap.

# The settings of Kubernetes's own programs.

the-flag name: the flag {name}
the-gate gate: the feature gate {gate}
the-plugin name: the admission plugin {name}
the-controller name: the controller "{name}" in --controllers
the-runtime-config version: "{version} in --runtime-config"
the-configuration kind version: "{kind} {version}"
setting-removed program setting minor: "{program} refuses {setting}, which is removed in {minor}"
setting-not-yet program setting minor: "{program} refuses {setting} before {minor}"
gate-locked program setting minor: "{program} refuses {setting} from {minor}, which locks it to the other value"
gate-unknown program setting: "{program} refuses {setting}, which no release in the catalog knows"
gates-conflict program setting minor gate needs: "{program} refuses {setting} from {minor}, where {gate} cannot be on while {needs} is off"
command-has program setting: The command of {program} has {setting}.
configuration-has program setting: It gives {program} {setting}.
node-passes node program setting: Node {node} passes {program} {setting}.
gate-measured setting: The API server's metrics show {setting}, which is not the default.
exits-at-start: The program checks its settings as it starts, and exits.
runs-with-it minor: Kubernetes {minor} refuses it too, so this build differs from the one that was asked, or is not running.
guest-control-plane: It seems to belong to another cluster's control plane, which need not move with this one.
drop-setting place: Remove it from {place}.
drop-setting-to-go-back place minor: Remove it from {place} before you run a version older than {minor}.
gate-takes-default: The gate then takes its default, so first check that nothing relies on the value that is set today.
align-gates gate needs place: Turn {needs} on or {gate} off, in {place}.
rewrite-configuration version: Rewrite the configuration as {version}.
kubeadm-migrates: "`kubeadm config migrate` does that, if it is run before kubeadm is upgraded."
in-config-map path name: "{path} in ConfigMap kube-system/{name}"
in-this-file path: "{path} in this file"
in-node-arguments program: "{program}-arg in the nodes' config.yaml or service, and restart them"
in-static-pod: the static pod's manifest on each node, and from whatever writes that
in-server-flags: the API server's --feature-gates
in-arguments: the container's arguments
some-settings names: "{names}"
many-settings names more: "{names} and {more} more"
settings-unsettled window settings: The catalog does not say whether {settings} can be set {window:inside}.
check-settings: Update the catalog. Or look for each in that release's notes, and waive this gap.

# Client libraries.

library-fails library window: "{library} fails {window:inside}"
library-may-fail library window: "{library} may fail {window:inside}"
image-holds image library file: Image {image} has {library} in {file}.
sbom-lists image library: The SBOM of {image} lists {library}.
tag-names image library: The tag of {image} names {library}.
user-agent-names user agent: The audit log has calls by {user} with user agent {agent}.
catalog-records addon release library: The catalog says that {addon} {release} has {library}.
depends-on-calls: Whether this program is hit depends on what it calls.
lives-with-library minor: That holds on {minor} too, so this program seems to be spared.
library-old library minor: It has {library}, which was made for {minor}.
library-unlisted library: It has {library}, and the catalog does not say which minor that was made for.
image-unreadable image message: "Image {image} could not be read: {message}."
image-without-version image: Image {image} has a client library whose version cannot be told.
image-without-library image: No client library shows in image {image}.
update-library library release: Update {library} to {release} or later, and roll that build out.
take-mended addon own library release: Take {addon} to {own}, which has {library} {release} or later.
look-for-mended addon library release: Take {addon} to a release that has {library} {release} or later.
await-library library source: The catalog knows no release of {library} that is safe on the target. See {source}.
read-images: "Its client library may vouch for it: scan with --images, or on a server add its registry."
give-sbom: Let its image be read, or give an SBOM from its build.
