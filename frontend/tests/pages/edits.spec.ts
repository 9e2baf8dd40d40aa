import type { Page } from "@playwright/test";
import type { CampaignDetail, ClusterDetail, OwnerSettings } from "../../src/api/schema";
import { reportingCluster } from "../cluster";
import { expect, expectAccessible, expectAt, newOrganization, ok, test } from "../harness";

test.beforeEach(async ({ page }) => {
  await newOrganization(page);
  await reportingCluster(page, "prod", { old: ["a", "b"], team: "shop" }, { env: "prod", site: "Paris, FR" });
  await reportingCluster(page, "dev", { old: ["c"] }, { env: "dev" });
});

/** The first save is refused, and says what the other person changed. The second goes through. */
async function saveOver(page: Page, theirs: string) {
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByRole("alert")).toContainText(theirs);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toHaveCount(0);
}

test("two edits of a cluster are both kept", async ({ page }) => {
  await page.goto("/clusters/prod");
  const { id, labels } = await ok<ClusterDetail>(page.request.get("/api/v1/clusters/prod"));
  await page.getByRole("button", { name: "Manage the cluster" }).click();
  await page.getByRole("menuitem", { name: "Edit name" }).click();
  await page.getByLabel("Name", { exact: true }).fill("prod-eu");
  await ok(page.request.patch(`/api/v1/clusters/${id}`, { data: { labels: { ...labels, tier: "1" } } }));
  await saveOver(page, "label tier=1");
  expect(await ok(page.request.get(`/api/v1/clusters/${id}`))).toMatchObject({
    name: "prod-eu",
    labels: { env: "prod", site: "Paris, FR", tier: "1" },
  });
});

test("owner rules and keys are previewed, and two edits are both kept", async ({ page }) => {
  const dialog = page.getByRole("dialog");
  await page.goto("/settings/owners");
  await page.getByRole("button", { name: "Add a rule" }).click();
  await dialog.getByLabel("Owner").fill("Shop");
  await expect(dialog).toContainText("The rule matches 3 findings in 2 clusters");
  await expect(dialog).toContainText("Unowned → shop: 1");
  const theirs = { namespace: "kube-*", owner: "platform" };
  await ok(page.request.put("/api/v1/owner-settings", { data: { rules: [theirs] } }));
  await saveOver(page, "rule for platform on namespace kube-*");
  const { rules } = await ok<OwnerSettings>(page.request.get("/api/v1/owner-settings"));
  expect(rules?.map(({ owner }) => owner).sort()).toEqual(["platform", "shop"]);
  await expect(page.getByRole("row", { name: "platform" })).toContainText("Nothing");
  await expect(page.getByRole("row", { name: "3 findings" })).toContainText("decides 1");

  await page.getByRole("button", { name: "Remove rule 1" }).click();
  await expect(dialog).toContainText("shop → Unowned: 1");
  await dialog.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Edit keys" }).click();
  await dialog.getByLabel("Keys").fill("squad");
  await expect(dialog).toContainText("shop → Unowned: 2");
});

test("waves are previewed, and two edits are both kept", async ({ page }) => {
  const plan = {
    name: "Spring",
    target: "1.25",
    waves: [{ name: "All", selector: "env", due: "2099-01-01" }],
  };
  const { id, waves } = await ok<CampaignDetail>(page.request.post("/api/v1/campaigns", { data: plan }));
  await page.goto(`/campaigns/${id}`);
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("dialog").getByLabel("Labels").fill("env=dev");
  await expect(page.getByRole("dialog")).toContainText("1 cluster will leave: prod");
  const postponed = [{ ...plan.waves[0], id: waves[0]?.id, due: "2099-02-02" }];
  await ok(page.request.put(`/api/v1/campaigns/${id}`, { data: { ...plan, waves: postponed } }));
  await saveOver(page, "due 2099-02-02");
  expect(await ok(page.request.get(`/api/v1/campaigns/${id}`))).toMatchObject({
    waves: [{ selector: "env=dev", due: "2099-02-02" }],
  });
});

test("removing the wave that is shown leads to the whole campaign", async ({ page }) => {
  const waves = ["dev", "prod"].map((name) => ({ name, selector: `env=${name}`, due: "2099-01-01" }));
  const data = { name: "Spring", target: "1.25", waves };
  const campaign = await ok<CampaignDetail>(page.request.post("/api/v1/campaigns", { data }));
  await page.goto(`/campaigns/${campaign.id}?tab=clusters&wave=${campaign.waves[0]?.id}`);
  await page.getByRole("button", { name: "Edit" }).click();
  await page.getByRole("button", { name: "Remove wave 1" }).click();
  await page.getByRole("button", { name: "Save" }).click();
  await expectAt(page, `/campaigns/${campaign.id}?tab=clusters`);
  await expect(page.getByRole("table", { name: "Clusters" })).toContainText("prod");
});

test("the gap of a retired hub offers to forget it", async ({ page }) => {
  await newOrganization(page);
  const { id } = await reportingCluster(page, "spoke");
  // ingest's tests show that a retired hub's gap has this code.
  const gaps = [
    { key: "hub", kind: "gitops", scope: "gitops", message: "Gone", fix: "", reasonCode: "hub-retired" },
  ];
  const cluster = await ok<ClusterDetail>(page.request.get(`/api/v1/clusters/${id}`));
  await page.route(`**/api/v1/clusters/${id}`, (route) => route.fulfill({ json: { ...cluster, gaps } }));
  await page.goto(`/clusters/${id}?tab=visibility`);
  await page.getByRole("button", { name: "Forget" }).click();
  const answer = page.waitForResponse(`**/clusters/${id}/retired-hubs`);
  await page.getByRole("dialog").getByRole("button", { name: "Forget" }).click();
  expect((await answer).status()).toBe(204);
});
