import { test as base, expect } from "@playwright/test";

/** The page as a user meets it. Every test that uses it also fails on a console message or an outside request. */
export const test = base.extend({
  lab: async ({ page, baseURL }, use) => {
    const [noise, requests] = [[], []];
    page.on("console", (message) => noise.push(message.text()));
    page.on("pageerror", (error) => noise.push(error.message));
    page.context().on("request", (request) => requests.push(request.url()));
    const response = await page.goto("./");
    expect(response.headers()["content-security-policy"]).toContain("default-src 'none'");
    const settled = () => expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
    await settled();
    const press = async (name, within = page) => {
      await within.getByRole("button", { name, exact: true }).click();
      await settled();
    };
    await use({
      requests,
      settled,
      press,
      sentence: page.locator(".sentence"),
      stage: page.getByRole("region", { name: "Stage", exact: true }),
      card: (name) => page.getByRole("region", { name }),
      field: (name) => page.getByRole("textbox", { name, exact: true }),
      unfold: (title) => page.locator("summary", { hasText: title }).first().click(),
      choose: (group, name) => press(name, page.getByRole("group", { name: group, exact: true })),
      async type(name, text) {
        await page.getByRole("textbox", { name, exact: true }).fill(text);
        await settled();
      },
      async pick(name, label) {
        await page.getByRole("combobox", { name, exact: true }).selectOption({ label });
        await settled();
      },
    });
    expect(noise).toEqual([]);
    expect(requests.filter((url) => !url.startsWith(baseURL))).toEqual([]);
  },
});

export { expect };
