import { expect, expectAccessible, test } from "../harness";

const host = process.env.HEADWAY_REGISTRY ?? "";

test("an admin adds a registry, sees its images read, and gives an SBOM for the one that is gone", async ({
  page,
}) => {
  const image = (name: string) =>
    page
      .getByRole("table", { name: "Images" })
      .getByRole("row")
      .filter({ hasText: `/shop/${name}:1` });
  await page.goto("/settings/registries");
  await expect(image("operator")).toContainText("Registry not added");
  await expect(image("scanned")).toContainText("From the Trivy operator");
  await expect(image("built")).toContainText("io.fabric8/kubernetes-client 7.4.0");

  await page.getByRole("button", { name: `Add ${host}` }).click();
  await page.getByLabel("User name").fill("ada");
  await page.getByLabel("Password or token").fill("secret");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Add registry" }).click();
  await expect(image("operator")).toContainText("kubernetes 31.0.0");
  await expect(image("gone")).toContainText("The registry does not have it");
  await expect(page.getByRole("table", { name: "Registries" })).toContainText("3 of 4 images read, 1 failed");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Upload an SBOM" }).click();
  await page.getByLabel("SBOM", { exact: true }).setInputFiles(process.env.HEADWAY_SBOM ?? "");
  await page.getByRole("textbox", { name: "Image" }).fill(`${host}/shop/gone:1`);
  await page.getByRole("button", { name: "Upload", exact: true }).click();
  await expect(image("gone")).toContainText("From an uploaded SBOM");

  await page.getByRole("button", { name: `Remove ${host}` }).click();
  await page.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(page.getByText("Not added, so nothing is pulled from it")).toBeVisible();
});
